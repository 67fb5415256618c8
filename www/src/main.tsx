import { render } from 'preact';
import { openWorkspace } from 'sherwood-ml';
import { App } from './App';
import './styles/base.css';
import './styles/controls.css';
import './styles/chart.css';
import './styles/listing.css';
import './styles/data.css';
import './styles/train.css';
import './styles/tree.css';
import './styles/log.css';
import './styles/simulator.css';

const main = document.querySelector('main');
// The page draws at once; whatever needs the engine waits for it.
if (main) render(<App workspace={openWorkspace()} />, main);

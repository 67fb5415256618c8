import { render } from 'preact';
import { App } from './app/App';
import { longJobs } from './hooks/useLongJob';
import { engine } from './workspace/engine';
import { store } from './workspace/store';
import './styles/base.css';
import './styles/frame.css';
import './styles/controls.css';
import './styles/chart.css';
import './styles/listing.css';
import './styles/start.css';
import './styles/data.css';
import './styles/train.css';
import './styles/model.css';
import './styles/scores.css';
import './styles/decide.css';
import './styles/policy.css';
import './styles/log.css';
import './styles/simulator.css';

const root = document.getElementById('app');
if (root) render(<App />, root);

window.addEventListener('beforeunload', (event) => {
  if (longJobs.size > 0 || !store.isSaved) event.preventDefault();
});

// After the engine, which should have the network to itself. Where the browser allows no service
// worker the page still works, though only online, and App reports an engine that fails.
engine.then(() => navigator.serviceWorker?.register('./offline.js')).catch(() => {});

import { Bandit, openWorkspace } from 'sherwood-ml';
import { show, work } from '../work.js';

show(work({ Bandit, openWorkspace }));

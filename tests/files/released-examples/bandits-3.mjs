import { formatProgress, openWorkspace } from 'sherwood-ml';

const event = 'shared |U phone\n|A news\n0:-1:0.5 |A sport\n\n';
const log = new Blob([event.repeat(100)]); // or a path, a File, a URL, a stream

const ws = await openWorkspace();
console.log(await ws.detect(log)); // { kind: 'log', format: 'text' }

const run = await ws.learn(log, '--cb_explore_adf -q UA', { names: true });
console.log(formatProgress(run.progress));
console.log(run.learner.weights({ top: 3 }));

const tested = await ws.learn(log, '-t', { from: run.learner });
console.log(tested.averageLoss);
await ws.close();

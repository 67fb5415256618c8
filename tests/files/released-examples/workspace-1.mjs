import { openWorkspace } from 'sherwood-ml';

const ws = await openWorkspace();
const birds = await ws.readTable('www/samples/penguins.csv', { name: 'birds' });

const trial = ws.fork();
await trial.set('model', await trial.train(birds, { target: 'species', rounds: 20 }), {
  output: true,
});
await trial.set('scratch', [birds]);
trial.keepOnly(['birds']);
ws.merge(trial);

const file = await new Response(ws.save()).blob();
await ws.close();

const later = await openWorkspace();
await later.restore(file);
console.log(String(later));
console.log((await later.get('birds')).rows);
await later.close();

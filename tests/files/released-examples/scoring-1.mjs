import { openWorkspace } from 'sherwood-ml';

const ws = await openWorkspace();
const table = await ws.readTable('www/samples/penguins.csv');
const { metrics } = await ws.crossValidate(table, { target: 'species', folds: 5 });
console.log(metrics.accuracy.value, metrics.accuracy.baseline);
await ws.close();

import { openWorkspace } from 'sherwood-ml';

const ws = await openWorkspace();
const table = await ws.readTable('www/samples/penguins.csv');
const model = await ws.train(table, { target: 'species' });

const why = model.explainRow({
  island: 'Dream',
  bill_length_mm: 36,
  bill_depth_mm: 18,
  flipper_length_mm: 185,
});
const [strongest] = why.contributions.toSorted((a, b) => b.contribution - a.contribution);
console.log(why.prediction.label, strongest.column);

const curve = await ws.partialDependence(model, table, { column: 'bill_length_mm', points: 5 });
console.log(curve.values.filter((_, at) => at % curve.outputs === 0)); // the chance of Adelie, by bill length
await ws.close();

import { Model, openWorkspace } from 'sherwood-ml';

const ws = await openWorkspace();
const table = await ws.readTable('www/samples/diamonds.csv'); // or a File, a URL, a stream
const model = await ws.train(table, { target: 'price' });

const stone = {
  carat: 1,
  cut: 'Ideal',
  color: 'G',
  clarity: 'VS1',
  depth: 61.5,
  table: 56,
  x: 6.4,
  y: 6.45,
  z: 3.95,
};
console.log(model.predictRow(stone).value);

const copy = await Model.load(model.save()); // XGBoost's JSON
console.log(copy.importance()[0]);
await ws.close();

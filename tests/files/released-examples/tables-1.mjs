import { openWorkspace } from 'sherwood-ml';

const ws = await openWorkspace();
const table = await ws.readTable('www/samples/diamonds.csv', { types: { depth: 'category' } });
console.log(table.rows); // 53940
table.columns; // [{ name: 'carat', type: 'number', missing: 0 }, ...]
table.warnings; // what was left out, renamed or doubtful, with its line

await ws.table([
  { size: 1.5, cut: 'Ideal' },
  { size: 2, cut: 'Fair' },
]);
await ws.table({ columns: { size: new Float32Array([1.5, 2]), cut: ['Ideal', 'Fair'] } });
await ws.table({ data: new Float32Array([1, 2, 3, 4]), rows: 2, cols: 2 });

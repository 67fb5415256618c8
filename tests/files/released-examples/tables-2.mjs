import { openWorkspace } from 'sherwood-ml';

const ws = await openWorkspace();
await ws.table({ indptr: [0, 1, 3], indices: [4, 0, 4], data: [1, 0, 2.5], cols: 5 }); // CSR, as SciPy has it
const table = await ws.readTable({ text: '1 0:0.5 2:1\n0 1:3\n' }); // label[:weight] index:value …
console.log(table.rows, table.columns.length);

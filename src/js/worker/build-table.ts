/** Copying cells from memory into the engine. */

import type { Table, TableBuilder } from '#glue/plain';
import type { Batch } from '../formats/batch.js';
import type { Warning } from '../generated/results.js';
import type { Engine } from '../runtime/builds.js';
import type { Slab, SparseSlab } from '../table/cells.js';
import { checkBudget } from './budget.js';
import { type Context, complete } from './job.js';

/** About how many cells are copied into wasm at once. */
const CELLS_AT_ONCE = 1 << 16;

export function buildTable(
  engine: Engine,
  context: Context,
  options: string,
  names: string[],
  slabs: Slab[],
): Promise<Table> {
  const cells = slabs.reduce(
    (sum, slab) => sum + ('cells' in slab ? slab.cells : slab.numbers).length,
    0,
  );
  checkBudget('The table', 4 * cells);
  const builder = new engine.TableBuilder(options, names);
  return complete(builder, async () => {
    let column = 0;
    for (const slab of slabs) {
      const [width, length] =
        'cells' in slab ? [1, slab.cells.length] : [slab.width, slab.numbers.length];
      const step = Math.ceil(CELLS_AT_ONCE / width) * width;
      for (let start = 0; start < length; start += step) {
        if ('cells' in slab) builder.pushCells(column, slab.cells.slice(start, start + step));
        else {
          const numbers = slab.numbers.subarray(start, start + step);
          if (numbers instanceof Float64Array) builder.pushNumbers(column, width, numbers);
          else builder.pushFloats(column, width, numbers, length / width);
        }
        await context.yieldIfDue();
      }
      column += width;
    }
  });
}

export function pushBatch(builder: TableBuilder, { added, rowsBefore, parts }: Batch): void {
  if (added.length > 0) {
    const categories = Uint8Array.from(added, (column) => Number(column.isCategory));
    builder.addColumns(
      added.map((column) => column.name),
      categories,
      rowsBefore,
    );
  }
  for (const [column, cells] of parts) {
    if ('codes' in cells) builder.pushCodes(column, cells.levels, cells.codes);
    else builder.pushNumbers(column, 1, cells);
  }
}

export function withWarnings(table: Table, warnings: Warning[]): Table {
  for (const warning of warnings)
    table.warn(
      new TextEncoder().encode(
        JSON.stringify(warning, (_, part) => part?.toWellFormed?.() ?? part),
      ),
    );
  return table;
}

export function buildSparse(
  engine: Engine,
  context: Context,
  { indptr, indices, data, cols, names }: SparseSlab,
): Promise<Table> {
  checkBudget('The table', 8 * data.length);
  const builder = new engine.SparseBuilder(cols, names);
  const start = (row: number): number => indptr[row] as number;
  return complete(builder, async () => {
    for (let first = 0, end = 0; first < indptr.length - 1; first = end) {
      do end++;
      while (end < indptr.length - 1 && start(end) - start(first) < CELLS_AT_ONCE);
      builder.pushRows(
        indptr.slice(first + 1, end + 1).map((offset) => offset - start(first)),
        indices.subarray(start(first), start(end)),
        new Float64Array(data.subarray(start(first), start(end))),
      );
      await context.yieldIfDue();
    }
  });
}

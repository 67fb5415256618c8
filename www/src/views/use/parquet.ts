/** A scored file as Parquet. A column's type depends on all its cells, so a worker gathers them. */

import type { ParquetRequest } from './parquet.worker';
import { runWorker } from './runWorker';
import type { Sheet } from './sheet';

export function toParquet(sheet: Sheet, decimal: string): Promise<Blob> {
  const worker = new Worker(new URL('./parquet.worker.ts', import.meta.url), { type: 'module' });
  return runWorker<ParquetRequest>(worker, async (post) => {
    for await (const rows of sheet.batches()) post({ rows });
    post({ names: sheet.names, types: sheet.types, decimal });
  });
}

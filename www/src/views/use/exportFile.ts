/** A model's exports. Writing a large one takes seconds, so a worker does it. */

import type { Model } from 'sherwood-ml';
import type { ModelItem } from '../../workspace/items';
import type { ExportFormat, ExportRequest } from './export.worker';
import { runWorker } from './runWorker';

export function exportFile(
  { file, savedAs, columns }: ModelItem,
  { threshold }: Model,
  format: ExportFormat,
): Promise<Blob> {
  const worker = new Worker(new URL('./export.worker.ts', import.meta.url), { type: 'module' });
  return runWorker<ExportRequest>(worker, async (post) =>
    post({ file, savedAs, columns, threshold, format }),
  );
}

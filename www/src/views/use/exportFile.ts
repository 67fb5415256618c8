/** A model's exports. Writing a large one takes seconds, so a worker does it. */

import type { Model } from 'sherwood-ml';
import type { ModelItem } from '../../workspace/items';
import type { ExportFormat, ExportRequest } from './export.worker';
import { runWorker } from './runWorker';

/** How long a worker may take to start its own workers, before a second one tries beside it. */
const PATIENCE_MS = 3000;
const MAX_TRIES = 4;

export async function exportFile(
  { file, savedAs, columns }: ModelItem,
  { threshold, times }: Model,
  format: ExportFormat,
): Promise<Blob> {
  const workers: Worker[] = [];
  let timer: ReturnType<typeof setTimeout> | undefined;
  // Now and then Firefox never returns from `new Worker` inside a worker.
  const written = new Promise<Blob>(function attempt(resolve, reject) {
    const worker = new Worker(new URL('./export.worker.ts', import.meta.url), { type: 'module' });
    if (workers.push(worker) < MAX_TRIES) timer = setTimeout(attempt, PATIENCE_MS, resolve, reject);
    const request = { file, savedAs, columns, threshold, times, format };
    const onStarted = (): void => clearTimeout(timer);
    runWorker<ExportRequest>(worker, async (post) => post(request), onStarted).then(
      resolve,
      reject,
    );
  });
  try {
    return await written;
  } finally {
    clearTimeout(timer);
    for (const worker of workers) worker.terminate();
  }
}

/** What a worker that writes a file answers. Before that, it may say that it has started. */
export type Written = Blob | { message: string } | 'started';

/** Feeds a worker, takes its file and ends it. */
export async function runWorker<Request>(
  worker: Worker,
  feed: (post: (request: Request) => void) => Promise<void>,
  onStarted?: () => void,
): Promise<Blob> {
  const written = new Promise<Blob>((resolve, reject) => {
    const fail = ({ message }: { message: string }) =>
      reject(new Error(message || 'The worker that writes it did not start.'));
    worker.onmessage = ({ data }: MessageEvent<Written>) =>
      data === 'started' ? onStarted?.() : data instanceof Blob ? resolve(data) : fail(data);
    worker.onerror = fail;
  });
  const fed = feed((request) => worker.postMessage(request));
  const [file] = await Promise.all([written, fed]).finally(() => worker.terminate());
  return file;
}

/** Long work in the engine, a slice of time at once. */

/** How long wasm runs before the worker looks for a cancel. */
export const SLICE_MS = 25;

export interface Context {
  report(rounds: object[]): void;
  /** Lets messages in if it is time to, and throws if the call has been cancelled. */
  breathe(): Promise<void>;
}

/** Runs `work` and finishes the job. If the work is refused or cancelled, the job is freed. */
export async function complete<Result>(
  job: { finish(): Result; free(): void },
  work: () => Promise<void>,
): Promise<Result> {
  try {
    await work();
  } catch (thrown) {
    // After a trap the instance is broken, and freeing would only hide the cause.
    if (!(thrown instanceof Error)) job.free();
    throw thrown;
  }
  return job.finish();
}

interface Job {
  isDone(): boolean;
  /** Gives the progress that it made, if it reports any. */
  advance(milliseconds: number): unknown;
  finish(): unknown;
  free(): void;
}

/** Runs a job to its end. The protocol says what it gives. */
export function run<Result>(context: Context, job: Job): Promise<Result> {
  return complete(job, async () => {
    while (!job.isDone()) {
      await context.breathe();
      context.report((job.advance(SLICE_MS) ?? []) as object[]);
    }
  }) as Promise<Result>;
}

/** `map`, with room for a cancel between the items. */
export async function mapPatiently<Item, Result>(
  context: Context,
  items: Iterable<Item>,
  work: (item: Item) => Result,
): Promise<Result[]> {
  const results = [];
  for (const item of items) {
    results.push(work(item));
    await context.breathe();
  }
  return results;
}

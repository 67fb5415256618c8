import { useLayoutEffect, useMemo, useState } from 'preact/hooks';

export interface AsyncResult<Value> {
  readonly value?: Value;
  readonly failed?: true;
  readonly error?: unknown;
}

/** Calls `ask` again whenever the inputs change, and never gives a result of earlier inputs. */
export function useAsync<Value>(
  ask: (signal: AbortSignal) => Promise<Value>,
  inputs: readonly unknown[],
): AsyncResult<Value> {
  const asking = useMemo(() => new AbortController(), inputs);
  const [latest, setLatest] = useState<{ asking: AbortController; answer: AsyncResult<Value> }>();
  useLayoutEffect(() => {
    const settle = (answer: AsyncResult<Value>) => {
      if (!asking.signal.aborted) setLatest({ asking, answer });
    };
    ask(asking.signal).then(
      (value) => settle({ value }),
      (error: unknown) => settle({ failed: true, error }),
    );
    return () => asking.abort();
  }, [asking]);
  return latest?.asking === asking ? latest.answer : {};
}

/** The same kind of result, for a synchronous call. */
export function attempt<Value>(ask: () => Value): AsyncResult<Value> {
  try {
    return { value: ask() };
  } catch (error) {
    return { failed: true, error };
  }
}

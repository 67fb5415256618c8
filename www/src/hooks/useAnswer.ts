import { useLayoutEffect, useMemo, useState } from 'preact/hooks';

export interface Answer<Value> {
  readonly value?: Value;
  readonly failed?: true;
  readonly error?: unknown;
}

/** Asks again whenever the inputs change. An answer to earlier inputs is never given. */
export function useAnswer<Value>(
  ask: (signal: AbortSignal) => Promise<Value>,
  inputs: readonly unknown[],
): Answer<Value> {
  const asking = useMemo(() => new AbortController(), inputs);
  const [latest, setLatest] = useState<{ asking: AbortController; answer: Answer<Value> }>();
  useLayoutEffect(() => {
    const settle = (answer: Answer<Value>) => {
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

/** The same for a call that answers at once. */
export function attempt<Value>(ask: () => Value): Answer<Value> {
  try {
    return { value: ask() };
  } catch (error) {
    return { failed: true, error };
  }
}

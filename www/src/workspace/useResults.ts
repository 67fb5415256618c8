import { useLayoutEffect, useState } from 'preact/hooks';
import type { Item } from './items';
import { store } from './store';

/** A source's models, learners or policies, and the one in view: the last chosen, or else the newest. */
export function useResults<Kind extends 'model' | 'learner' | 'policy'>(
  source: Item,
  kind: Kind,
  picked: Item,
) {
  const [chosenId, setChosenId] = useState(picked.id);
  useLayoutEffect(() => {
    if (picked.kind === kind) choose(picked.id);
  }, [picked.id]);
  const all = store.madeFrom(source, kind);
  const current =
    all.find(({ id }: Item) => id === chosenId) ??
    all.toSorted((a: Item, b: Item) => (a.chosenAt ?? 0) - (b.chosenAt ?? 0)).at(-1);

  function choose(id: string) {
    setChosenId(id);
    const chosen = store.find(id);
    if (chosen) store.change(chosen, { chosenAt: Date.now() });
    // A reload would go back to the one that the address names.
    const named = store.find(location.hash.slice(1));
    if (named?.sourceId === source.id && named.id !== id) {
      history.replaceState(null, '', `#${source.id}`);
    }
  }
  return { all, current, choose };
}

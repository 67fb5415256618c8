import { longJobs } from '../hooks/useLongJob';
import { usePeriodicRedraw } from '../hooks/usePeriodicRedraw';
import type { Item } from '../workspace/items';
import { store } from '../workspace/store';

/** Why the item in view has to wait for the engine. */
export function BusyElsewhere({ shown }: { shown: Item }) {
  const busy = store.find([...longJobs.values()].find((id) => id !== shown.id));
  usePeriodicRedraw(busy !== undefined);
  if (!busy) return null;
  return (
    <p class="notice busy" role="status">
      Work on <a href={`#${busy.id}`}>{busy.name}</a> goes on, and anything here waits for it.
    </p>
  );
}

import { useLive } from '../hooks/useLive';
import { longJobs } from '../hooks/useLongJob';
import type { Item } from '../workspace/items';
import { shelf } from '../workspace/Shelf';

/** Why the item in view has to wait for the engine. */
export function BusyElsewhere({ shown }: { shown: Item }) {
  const busy = shelf.find([...longJobs.values()].find((id) => id !== shown.id));
  useLive(busy !== undefined);
  if (!busy) return null;
  return (
    <p class="notice busy" role="status">
      Work on <a href={`#${busy.id}`}>{busy.name}</a> goes on, and anything here waits for it.
    </p>
  );
}

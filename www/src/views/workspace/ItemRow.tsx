import { useRef, useState } from 'preact/hooks';
import { formatBytes } from '../../shared/format';
import { type Item, KIND_NAMES } from '../../workspace/items';
import { isTaken } from '../../workspace/names';
import { store } from '../../workspace/store';

export function ItemRow({ item, onRemove }: { item: Item; onRemove: () => void }) {
  const [typed, setTyped] = useState<string>();
  const [refusal, setRefusal] = useState<string>();
  const before = useRef(item.name);

  // Each key is saved, since a reload can come before the field is left.
  function rename(text: string) {
    if (typed === undefined) before.current = item.name;
    const name = text.trim();
    const fault = name
      ? isTaken(name, item, store.items) && `Another item is called “${name}”`
      : 'A name cannot be empty';
    setTyped(text);
    setRefusal(fault ? `${fault}, so this one is still “${before.current}”.` : undefined);
    store.change(item, { name: fault ? before.current : name });
  }

  return (
    <li class={store.find(item.sourceId) ? 'derived' : undefined}>
      <input
        type="text"
        aria-label={`Name of ${item.name}`}
        title="Type to rename"
        value={typed ?? item.name}
        onInput={(event) => rename(event.currentTarget.value)}
        onBlur={() => setTyped(undefined)}
      />
      <small>
        {KIND_NAMES[item.kind]}, {formatBytes(item.file.size)}
      </small>
      <a class="button" href={`#${item.id}`}>
        Open
      </a>
      <button type="button" onClick={onRemove}>
        Remove
      </button>
      {refusal && (
        <p class="notice" role="status">
          {refusal}
        </p>
      )}
    </li>
  );
}

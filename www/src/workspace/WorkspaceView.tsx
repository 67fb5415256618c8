import { useState } from 'preact/hooks';
import { DownloadButton } from '../shared/DownloadButton';
import { FileButton } from '../shared/FileButton';
import { formatBytes, plural } from '../shared/format';
import { Heading } from '../shared/Heading';
import { exportItems } from './archive';
import { type Item, KIND_NAMES } from './items';
import { shelf } from './Shelf';

export function WorkspaceView({ onImport }: { onImport: (file: File) => void }) {
  const { items } = shelf;
  const bytes = items.reduce((sum, { file }) => sum + file.size, 0);
  // Models and policies go under the data that they came from.
  const ordered = items
    .filter(({ sourceId }) => !shelf.find(sourceId))
    .flatMap((source) => [source, ...items.filter(({ sourceId }) => sourceId === source.id)]);

  return (
    <section class="panel" aria-label="Workspace">
      <Heading name="Workspace" facts={`${plural(items.length, 'item')}, ${formatBytes(bytes)}`} />
      <p class="muted" role="status">
        {describeStorage()}
      </p>
      {items.length === 0 ? (
        <p class="placeholder">
          The files that you open, and what you learn from them, appear here.
        </p>
      ) : (
        <ul class="items" aria-label="Items">
          {ordered.map((item) => (
            <ItemRow key={item.id} item={item} />
          ))}
        </ul>
      )}
      <div class="controls centred">
        {items.length > 0 && (
          <DownloadButton fileName="sherwood-workspace.tar" content={() => exportItems(items)}>
            Export
          </DownloadButton>
        )}
        <FileButton onFile={onImport}>Import</FileButton>
        <span class="grow" />
        {items.length > 0 && (
          <Confirmed start="Wipe everything" finish="Really wipe" onConfirm={() => shelf.wipe()} />
        )}
      </div>
    </section>
  );
}

function describeStorage(): string {
  if (shelf.problem) return 'Some of your work would not survive a reload.';
  if (shelf.unsaved.size > 0) return 'Saving in this browser…';
  return 'Your work is kept in this browser, on this device only, and survives a reload.';
}

function ItemRow({ item }: { item: Item }) {
  function rename(input: HTMLInputElement) {
    const name = input.value.trim();
    const isTaken = name !== item.name && shelf.isTaken(name);
    input.setCustomValidity(isTaken ? 'Another item has this name.' : '');
    if (!input.reportValidity()) return;
    if (name) shelf.change(item, { name });
    else input.value = item.name;
  }

  return (
    <li class={shelf.find(item.sourceId) ? 'derived' : undefined}>
      <input
        type="text"
        aria-label={`Name of ${item.name}`}
        title="Type to rename"
        defaultValue={item.name}
        onChange={(event) => rename(event.currentTarget)}
      />
      <small>
        {KIND_NAMES[item.kind]}, {formatBytes(item.file.size)}
      </small>
      <a class="button" href={`#${item.id}`}>
        Open
      </a>
      <Confirmed start="Remove" finish="Really remove" onConfirm={() => shelf.remove(item.id)} />
    </li>
  );
}

/** What cannot be undone takes a second press. */
function Confirmed(props: { start: string; finish: string; onConfirm: () => void }) {
  const [armed, setArmed] = useState(false);
  return (
    <button
      type="button"
      class={armed ? 'danger' : undefined}
      onClick={() => (armed ? props.onConfirm() : setArmed(true))}
      onBlur={() => setArmed(false)}
    >
      {armed ? props.finish : props.start}
    </button>
  );
}

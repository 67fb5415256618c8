import { useState } from 'preact/hooks';
import { ConfirmDialog } from '../../components/ConfirmDialog';
import { DownloadButton } from '../../components/DownloadButton';
import { FileButton } from '../../components/FileButton';
import { Heading } from '../../components/Heading';
import { formatBytes, plural } from '../../shared/format';
import type { Item } from '../../workspace/items';
import { exportSnapshot } from '../../workspace/snapshots';
import { store } from '../../workspace/store';
import { ItemRow } from './ItemRow';

export function WorkspaceView({ onImport }: { onImport: (file: File) => void }) {
  const { items } = store;
  // Only what the question names is removed, whatever another tab adds meanwhile.
  const [toRemove, setToRemove] = useState<readonly string[]>([]);
  const asked = items.filter(({ id }) => toRemove.includes(id));
  const removed = store.removals.at(-1);
  const bytes = items.reduce((sum, { file }) => sum + file.size, 0);
  // Models and policies go under the data that they came from.
  const ordered = items
    .filter(({ sourceId }) => !store.find(sourceId))
    .flatMap((source) => [source, ...items.filter(({ sourceId }) => sourceId === source.id)]);

  return (
    <section class="panel" aria-label="Workspace">
      <Heading name="Workspace" facts={`${plural(items.length, 'item')}, ${formatBytes(bytes)}`} />
      <p class="muted" role="status">
        {describeStorage()}
      </p>
      {removed && (
        <div class="notice controls centred">
          <p class="grow" role="status">
            Removed {nameAll(removed)}.
          </p>
          <button type="button" onClick={() => store.undoRemoval()}>
            Undo
          </button>
          <button type="button" onClick={() => store.forgetRemovals()}>
            Dismiss
          </button>
        </div>
      )}
      {items.length === 0 ? (
        <p class="placeholder">
          The files that you open, and what you learn from them, appear here.
        </p>
      ) : (
        <ul class="items" aria-label="Items">
          {ordered.map((item) => (
            <ItemRow key={item.id} item={item} onRemove={() => setToRemove([item.id])} />
          ))}
        </ul>
      )}
      <div class="controls centred">
        {items.length > 0 && (
          <DownloadButton fileName="workspace.sherwood" content={exportAll}>
            Export
          </DownloadButton>
        )}
        <FileButton onFile={onImport}>Import</FileButton>
        <span class="grow" />
        {items.length > 0 && (
          <button type="button" onClick={() => setToRemove(items.map(({ id }) => id))}>
            Wipe everything
          </button>
        )}
      </div>
      {asked.length > 0 && (
        <ConfirmDialog
          title={`Remove ${nameAll(asked)}?`}
          yes="Yes, remove"
          no="No, keep"
          onYes={() => store.remove(asked)}
          onClose={() => setToRemove([])}
        >
          {asked.length === items.length ? 'This empties' : 'This changes'} the workspace in every
          tab. You can undo it until this tab is closed or reloaded.
        </ConfirmDialog>
      )}
    </section>
  );
}

function describeStorage(): string {
  if (store.problem) return 'Some of your work would not survive a reload.';
  if (!store.isSaved) return 'Saving in this browser…';
  const risk = store.isPersistent
    ? ''
    : ' The browser may clear it when space runs low or a private window closes, so export what you need.';
  return `Your work is kept in this browser, on this device only, and survives a reload.${risk}`;
}

function nameAll(items: readonly Item[]): string {
  return items.length === 1 ? `“${items[0]?.name}”` : plural(items.length, 'item');
}

async function exportAll(): Promise<Blob> {
  await store.refresh();
  const { items } = store;
  // Some browsers drop a stream's error as they gather it, and so would not say which file failed.
  for (const { name, file } of items) {
    await file
      .slice(0, 1)
      .arrayBuffer()
      .catch(() => {
        throw new Error(
          `The file of “${name}” can no longer be read. Remove it, and export again.`,
        );
      });
  }
  return exportSnapshot(items);
}

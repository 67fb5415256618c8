import { quoted } from '../../shared/format';
import type { TableItem } from '../../workspace/items';
import { ReadProblem } from './ReadProblem';
import type { Rereading } from './useRereading';

/** It stands above the tabs, so that no change fails unseen. */
export function RereadingStatus({
  item: { name, file },
  rereading,
}: {
  item: TableItem;
  rereading: Rereading;
}) {
  const { state, tried, retyped, isShaping, reread, dismiss } = rereading;
  if (state.status === 'failed' && !isShaping) {
    return (
      <ReadProblem
        title={`Could not read ${name} that way, so it stays as it was`}
        error={state.error}
        file={file}
        read={tried}
        onRead={reread}
        onDismiss={dismiss}
      />
    );
  }
  if (state.status === 'running') {
    return (
      <p class="toast" role="status">
        Reading {name} again…
      </p>
    );
  }
  if (state.status !== 'done' || retyped.length === 0) return null;
  return (
    <p class="notice" role="status">
      Read this way, {quoted(retyped)} no longer holds numbers. If it has words for missing, such as
      “-”, add them under Reading options.
    </p>
  );
}

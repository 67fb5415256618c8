import type { WorkspaceInfo } from 'sherwood-ml';
import { useAsync } from '../../hooks/useAsync';
import { plural } from '../../shared/format';
import { engine } from '../../workspace/engine';

/** How many cores train, and why not more. */
export function ThreadNote() {
  const { value } = useAsync(() => engine, []);
  return <small class="thread-note">{value && describe(value.info)}</small>;
}

function describe({ threads, reason }: WorkspaceInfo): string {
  const count = `Training uses ${plural(threads, 'core')}`;
  if (!crossOriginIsolated) {
    const lack = "This page's host does not allow shared memory";
    return threads > 1
      ? `Training uses up to ${threads} cores. ${lack}, so they divide a large table's columns, and a small table takes one.`
      : `${count}. ${lack}, which more would need.`;
  }
  if (reason) return `${count}. ${reason.charAt(0).toUpperCase()}${reason.slice(1)}`;
  const isAll = threads >= navigator.hardwareConcurrency;
  return `${count}, ${isAll ? 'all that this device has' : 'the most that Sherwood takes'}.`;
}

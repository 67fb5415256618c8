import type { WorkspaceInfo } from 'sherwood-ml';
import { engine } from '../engine';
import { plural } from '../shared/format';
import { useAnswer } from '../shared/useAnswer';

/** How many cores train, and why not more. */
export function ThreadNote() {
  const { value } = useAnswer(() => engine, []);
  return <small class="thread-note">{value && describe(value.info)}</small>;
}

function describe({ threads, reason }: WorkspaceInfo): string {
  const count = `Training uses ${plural(threads, 'core')}`;
  if (!crossOriginIsolated) {
    const result =
      threads > 1 ? 'so they divide the columns between them' : 'which more would need';
    return `${count}. This page's host does not allow shared memory, ${result}.`;
  }
  if (reason) return `${count}. ${reason.charAt(0).toUpperCase()}${reason.slice(1)}`;
  const isAll = threads >= navigator.hardwareConcurrency;
  return `${count}, ${isAll ? 'all that this device has' : 'the most that Sherwood takes'}.`;
}

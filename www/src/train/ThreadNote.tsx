import { useEffect, useState } from 'preact/hooks';
import type { Workspace, WorkspaceInfo } from 'sherwood-ml';
import { plural } from '../shared/format';
import { ErrorNotice } from '../shared/Notices';

/** How many threads train and why, or why the engine could not start at all. */
export function ThreadNote({ workspace }: { workspace: Promise<Workspace> }) {
  const [opened, setOpened] = useState<{ info: WorkspaceInfo } | { error: unknown }>();
  useEffect(() => {
    workspace.then(
      ({ info }) => setOpened({ info }),
      (error: unknown) => setOpened({ error }),
    );
  }, [workspace]);

  if (opened && 'error' in opened) {
    return <ErrorNotice title="Sherwood could not start" error={opened.error} />;
  }
  return <small class="thread-note">{opened ? describe(opened.info) : 'Starting…'}</small>;
}

function describe({ threads, reason }: WorkspaceInfo): string {
  const count = `Training uses ${plural(threads, 'thread')}`;
  if (!reason) return `${count}, one for each processor core.`;
  return `${count}. ${reason.charAt(0).toUpperCase()}${reason.slice(1)}`;
}

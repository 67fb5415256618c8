import type { ComponentChildren } from 'preact';
import { useState } from 'preact/hooks';
import { ErrorNotice } from './Notices';

/** Some browsers read the file only after their save dialog closes. */
const KEEP_MILLISECONDS = 60_000;

interface Props {
  fileName: string;
  content: () => BlobPart | Promise<BlobPart>;
  children: ComponentChildren;
}

/** Makes a file when pressed, and says so in place if it cannot. */
export function DownloadButton({ fileName, content, children }: Props) {
  const [error, setError] = useState<unknown>();
  const [isMaking, setMaking] = useState(false);
  async function save() {
    if (isMaking) return;
    try {
      setMaking(true);
      setError(undefined);
      download(fileName, await content());
    } catch (thrown) {
      setError(thrown);
    } finally {
      setMaking(false);
    }
  }
  return (
    <>
      <button type="button" onClick={save}>
        {children}
      </button>
      {isMaking && (
        <p class="toast" role="status">
          Making {fileName}…
        </p>
      )}
      {error !== undefined && <ErrorNotice title={`Could not save ${fileName}`} error={error} />}
    </>
  );
}

function download(name: string, content: BlobPart): void {
  const link = document.createElement('a');
  link.href = URL.createObjectURL(new Blob([content], { type: 'application/octet-stream' }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), KEEP_MILLISECONDS);
}

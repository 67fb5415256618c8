import { useLayoutEffect, useState } from 'preact/hooks';

export function DropZone({ onFile }: { onFile: (file: File) => void }) {
  const dragging = useFileDrop(onFile);
  return (
    <div class="drop-zone" data-dragging={dragging}>
      {/* It accepts any name, since logs have no usual ending. */}
      <input
        id="file"
        class="visually-hidden"
        type="file"
        onChange={({ currentTarget: input }) => {
          const file = input.files?.[0];
          if (file) onFile(file);
          // Otherwise the same file, once mended, could not be chosen again.
          input.value = '';
        }}
      />
      <label for="file" class="button">
        Choose a file
      </label>
      <p>
        or drop one here
        <small>A table: CSV or TSV</small>
        <small>A log: VW, JSON or DSJSON</small>
        <small>Gzipped or not</small>
      </p>
    </div>
  );
}

/** Takes drops anywhere in the window: a near miss would make the browser leave the page. */
function useFileDrop(onFile: (file: File) => void): boolean {
  const [dragging, setDragging] = useState(false);
  useLayoutEffect(() => {
    function over(event: DragEvent) {
      if (!event.dataTransfer?.types.includes('Files')) return;
      event.preventDefault();
      setDragging(true);
    }
    function leave(event: DragEvent) {
      if (!event.relatedTarget) setDragging(false);
    }
    function drop(event: DragEvent) {
      setDragging(false);
      const file = event.dataTransfer?.files[0];
      if (!file) return;
      event.preventDefault();
      onFile(file);
    }
    const listening = new AbortController();
    const { signal } = listening;
    window.addEventListener('dragover', over, { signal });
    window.addEventListener('dragleave', leave, { signal });
    window.addEventListener('drop', drop, { signal });
    return () => listening.abort();
  }, [onFile]);
  return dragging;
}

/** Some browsers read the file only after their save dialog closes. */
const KEEP_MILLISECONDS = 60_000;

export function download(name: string, bytes: Uint8Array, type = 'application/octet-stream'): void {
  const link = document.createElement('a');
  link.href = URL.createObjectURL(new Blob([new Uint8Array(bytes)], { type }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), KEEP_MILLISECONDS);
}

/** A stream unpacks all that it is given at once, and a file's first chunk may be megabytes. */
const HEAD_LENGTH = 1 << 14;

/** A file's first bytes, unpacked if it is gzipped. */
export async function readHead(file: Blob): Promise<Uint8Array> {
  const start = file.slice(0, HEAD_LENGTH);
  const head = new Uint8Array(await start.arrayBuffer());
  if (head[0] !== 0x1f || head[1] !== 0x8b) return head;
  const reader = start.stream().pipeThrough(new DecompressionStream('gzip')).getReader();
  try {
    const { value = head } = await reader.read();
    reader.cancel().catch(() => {});
    return value.subarray(0, HEAD_LENGTH);
  } catch {
    // The table reader will report the damage.
    return head;
  }
}

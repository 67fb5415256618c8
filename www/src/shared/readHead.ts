/** A stream unpacks all that it is given at once, and a file's first chunk may be megabytes. */
const HEAD_LENGTH = 1 << 14;

/** A file's first bytes, unpacked if it is gzipped. */
export async function readHead(file: Blob): Promise<Uint8Array> {
  const start = file.slice(0, HEAD_LENGTH);
  const head = new Uint8Array(await start.arrayBuffer());
  if (!isGzip(head)) return head;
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

/** A file's bytes, unpacked if it is gzipped. */
export async function openUnpacked(file: Blob): Promise<ReadableStream<Uint8Array>> {
  const isPacked = isGzip(new Uint8Array(await file.slice(0, 2).arrayBuffer()));
  return isPacked ? file.stream().pipeThrough(new DecompressionStream('gzip')) : file.stream();
}

function isGzip(head: Uint8Array): boolean {
  return head[0] === 0x1f && head[1] === 0x8b;
}

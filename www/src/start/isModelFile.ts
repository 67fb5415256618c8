const HEAD_LENGTH = 64;
/** A stream unpacks all that it is given at once, and a file's first chunk may be megabytes. */
const PACKED_HEAD_LENGTH = 1 << 14;
/** How XGBoost's JSON and its UBJSON begin. */
const MODEL_START = /^\s*\{\s*"learner"\s*:\s*\{|^\{[iUIlL].{1,8}learner\{/s;

/** Whether a file starts as a model does, gzipped or not. */
export async function isModelFile(file: Blob): Promise<boolean> {
  const head = new Uint8Array(await file.slice(0, HEAD_LENGTH).arrayBuffer());
  const isGzip = head[0] === 0x1f && head[1] === 0x8b;
  return MODEL_START.test(new TextDecoder().decode(isGzip ? await unpackedHead(file) : head));
}

async function unpackedHead(file: Blob): Promise<Uint8Array | undefined> {
  const packed = file.slice(0, PACKED_HEAD_LENGTH).stream();
  const reader = packed.pipeThrough(new DecompressionStream('gzip')).getReader();
  try {
    const { value } = await reader.read();
    await reader.cancel();
    return value?.subarray(0, HEAD_LENGTH);
  } catch {
    // The table reader has the words for a damaged file.
    return undefined;
  }
}

/** Just enough of the tar format. Files are joined and sliced as blobs, and never read whole. */

const BLOCK = 512;
/** Where each field of a header starts and ends. */
const FIELDS = {
  name: [0, 100],
  mode: [100, 108],
  size: [124, 136],
  time: [136, 148],
  checksum: [148, 156],
  type: [156, 157],
  magic: [257, 265],
} as const;

type Field = keyof typeof FIELDS;

const padding = (size: number) => (BLOCK - (size % BLOCK)) % BLOCK;
const octal = (value: number, digits: number) => value.toString(8).padStart(digits, '0');

/** Names must be ASCII, and under 100 characters. */
export function writeTar(entries: ReadonlyMap<string, Blob>): Blob {
  const parts = [...entries].flatMap(([name, blob]) => [
    writeHeader(name, blob.size),
    blob,
    new Uint8Array(padding(blob.size)),
  ]);
  return new Blob([...parts, new Uint8Array(2 * BLOCK)]);
}

function writeHeader(name: string, size: number): Uint8Array<ArrayBuffer> {
  const header = new Uint8Array(BLOCK);
  const put = (field: Field, text: string) =>
    header.set(new TextEncoder().encode(text), FIELDS[field][0]);
  put('name', name);
  put('mode', '0000644');
  put('size', octal(size, 11));
  put('time', octal(Math.floor(Date.now() / 1000), 11));
  put('type', '0');
  put('magic', 'ustar\x0000');
  // The sum counts its own field as spaces.
  put('checksum', ' '.repeat(8));
  const sum = header.reduce((total, byte) => total + byte, 0);
  put('checksum', `${octal(sum, 6)}\0`);
  return header;
}

/** Nothing, if no header starts there. */
export async function readHeader(tar: Blob, start: number) {
  const header = new Uint8Array(await tar.slice(start, start + BLOCK).arrayBuffer());
  const get = (field: Field) =>
    new TextDecoder().decode(header.subarray(...FIELDS[field])).split('\0')[0] ?? '';
  const size = Number.parseInt(get('size'), 8);
  return get('magic') === 'ustar' && size >= 0 ? { name: get('name'), size } : undefined;
}

/** The entries that are whole. */
export async function readTar(tar: Blob): Promise<Map<string, Blob>> {
  const entries = new Map<string, Blob>();
  for (let start = 0; ; ) {
    const header = await readHeader(tar, start);
    if (!header) return entries;
    const end = start + BLOCK + header.size;
    if (end <= tar.size) entries.set(header.name, tar.slice(start + BLOCK, end));
    start = end + padding(header.size);
  }
}

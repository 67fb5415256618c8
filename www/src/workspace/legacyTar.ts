/** Reads the tar files that earlier releases exported. Entries are slices, and are never read whole. */

import { LIST, toItems } from './archive';
import type { Item } from './items';

const BLOCK = 512;

export async function isTarExport(file: Blob): Promise<boolean> {
  return (await readHeader(file, 0))?.name === LIST;
}

export async function importTar(tar: Blob): Promise<Item[]> {
  return toItems(await readTar(tar));
}

/** Nothing, if no header starts there. */
async function readHeader(tar: Blob, start: number) {
  const header = new Uint8Array(await tar.slice(start, start + BLOCK).arrayBuffer());
  const field = (from: number, to: number) =>
    new TextDecoder().decode(header.subarray(from, to)).split('\0')[0] ?? '';
  const [name, size, magic] = [field(0, 100), Number.parseInt(field(124, 136), 8), field(257, 265)];
  return magic === 'ustar' && size >= 0 ? { name, size } : undefined;
}

/** The entries that are whole. */
async function readTar(tar: Blob): Promise<Map<string, Blob>> {
  const entries = new Map<string, Blob>();
  for (let start = 0; ; ) {
    const header = await readHeader(tar, start);
    if (!header) return entries;
    const end = start + BLOCK + header.size;
    if (end <= tar.size) entries.set(header.name, tar.slice(start + BLOCK, end));
    start = Math.ceil(end / BLOCK) * BLOCK;
  }
}

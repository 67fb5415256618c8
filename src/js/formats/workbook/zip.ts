/** The files of a zip archive, each unpacked when it is wanted and checked against its CRC. */

import { unzipSync } from 'fflate';
import { tooLarge } from '../batch.js';
import { type Verify, viewOf } from '../codecs.js';

const DIRECTORY_ENTRY = 0x02014b50;

export class Zip {
  /** By name in lower case. */
  readonly #entries = new Map<string, { name: string; crc?: number | undefined }>();

  constructor(
    readonly file: Uint8Array,
    readonly verify: Verify,
    maxMegabytes: number,
  ) {
    const crcs = directoryCrcs(file);
    let [bytes, index] = [0, 0];
    unzipSync(file, {
      filter: ({ name, size, originalSize }) => {
        this.#entries.set(name.toLowerCase().replaceAll('\\', '/'), { name, crc: crcs[index++] });
        if (/\.(xml|rels)$/.test(name) && !/pivotCache|calcChain/.test(name)) {
          bytes += Math.max(size, originalSize);
        }
        if (Math.max(bytes, originalSize) <= maxMegabytes * 1e6) return false;
        throw tooLarge(`The workbook unpacks to over ${maxMegabytes} MB. Save the sheet as CSV.`);
      },
    });
  }

  text(path: string): string | undefined {
    const entry = this.#entries.get(path.toLowerCase());
    const bytes =
      entry && unzipSync(this.file, { filter: ({ name }) => name === entry.name })[entry.name];
    if (!bytes) return undefined;
    if (entry.crc !== undefined) this.verify(bytes, entry.crc);
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  }
}

/** In the directory's order. The library does not pass them on. */
function directoryCrcs(file: Uint8Array): number[] {
  const [view, crcs] = [viewOf(file), [] as number[]];
  const [short, long] = [
    (at: number) => view.getUint16(at, true),
    (at: number) => view.getUint32(at, true),
  ];
  let end = file.length - 22;
  while (end >= 0 && long(end) !== 0x06054b50) end--;
  if (end < 0) throw new Error('its end is missing');
  const isZip64 = end >= 20 && long(end - 20) === 0x07064b50;
  let at = long(isZip64 ? long(end - 12) + 48 : end + 16);
  for (
    ;
    long(at) === DIRECTORY_ENTRY;
    at += 46 + short(at + 28) + short(at + 30) + short(at + 32)
  ) {
    crcs.push(long(at + 16));
  }
  return crcs;
}

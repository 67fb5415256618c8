/**
 * Files in a snapshot. They may be larger than the engine's memory, so they never pass through it.
 *
 * A snapshot with files has version 3, and a section for them between its version and its frames.
 * The section is the number of files and then, for each, its length, its bytes and the CRC-32 of
 * all lengths and bytes so far. Each number takes 8 bytes, little-endian. The engine writes and
 * reads the rest, as a snapshot of version 2.
 */

import { toOwnBlob } from '#platform';
import { SherwoodError } from '../errors.js';
import { isA } from '../realms.js';
import { joinChunks } from '../runtime/streams.js';

type Bytes = Uint8Array<ArrayBuffer>;

const MAGIC_LENGTH = 'sherwood workspace\0'.length;
const VERSION_WITH_FILES = 3;
const VERSION_OF_FRAMES = 2;
const NUMBER_BYTES = 8;
const CHUNK_BYTES = 1 << 20;

export function badSnapshot(problem: string, cause?: unknown): SherwoodError {
  const message = `This is not a valid workspace file: ${problem}. Nothing was changed.`;
  return new SherwoodError('bad-snapshot', message, { cause });
}

/** A whole snapshot. `pull` gives the engine's chunks, of which the first is the magic and version. */
export async function* withFiles(
  files: readonly Blob[],
  pull: () => Promise<Bytes | undefined>,
): AsyncGenerator<Bytes> {
  if (files.length > 0) {
    const opening = (await pull()) as Bytes;
    opening[MAGIC_LENGTH] = VERSION_WITH_FILES;
    yield opening;
    yield encodeNumber(files.length);
  }
  const checksum = new Crc32();
  for (const file of files) {
    yield checksum.add(encodeNumber(file.size));
    for (let start = 0; start < file.size; start += CHUNK_BYTES) {
      yield checksum.add(await readChunk(file, start));
    }
    yield encodeNumber(checksum.value);
  }
  for (let bytes = await pull(); bytes; bytes = await pull()) yield bytes;
}

async function readChunk(file: Blob, start: number): Promise<Bytes> {
  try {
    return new Uint8Array(
      await (await toOwnBlob(file.slice(start, start + CHUNK_BYTES))).arrayBuffer(),
    );
  } catch (cause) {
    const name = isA(file, 'File') ? `"${file.name}"` : 'a Blob';
    const message = `Could not save ${name}: it can no longer be read. Has it changed on disk?`;
    throw new SherwoodError('unreadable-source', message, { cause });
  }
}

function encodeNumber(value: number): Bytes {
  const view = new DataView(new ArrayBuffer(NUMBER_BYTES));
  view.setBigUint64(0, BigInt(value), true);
  return new Uint8Array(view.buffer);
}

/** Takes the files out of a snapshot that is pushed in, in chunks. */
export class FileExtractor {
  /** Those that have come whole. */
  readonly files: Blob[] = [];
  /** It pauses whenever it has used up `#unread`. */
  readonly #parser = this.#parse();
  readonly #checksum = new Crc32();
  #unread: Bytes = new Uint8Array();
  #forEngine: Bytes[] = [];

  /** Gives the part of the chunk that is for the engine. */
  push(chunk: Bytes): Bytes {
    this.#unread = chunk;
    this.#parser.next();
    const parts = this.#forEngine.splice(0);
    return parts.length === 1 ? (parts[0] as Bytes) : joinChunks(parts);
  }

  *#parse(): Generator<void> {
    const pass = (bytes: Bytes): unknown => this.#forEngine.push(bytes);
    yield* this.#take(MAGIC_LENGTH, pass);
    const version = yield* this.#read(1);
    const hasFiles = version[0] === VERSION_WITH_FILES;
    pass(hasFiles ? Uint8Array.of(VERSION_OF_FRAMES) : version);
    const count = hasFiles ? yield* this.#readNumber() : 0;
    while (this.files.length < count) this.files.push(yield* this.#readFile());
    yield* this.#take(Number.POSITIVE_INFINITY, pass);
  }

  *#readFile(): Generator<void, Blob> {
    const length = yield* this.#readNumber();
    this.#checksum.add(encodeNumber(length));
    // A browser may move a blob's bytes to disk, which it cannot do with an array's.
    const parts: Blob[] = [];
    yield* this.#take(length, (bytes) => parts.push(new Blob([this.#checksum.add(bytes)])));
    if ((yield* this.#readNumber()) === this.#checksum.value) return new Blob(parts);
    throw badSnapshot(`the checksum of its file number ${this.files.length + 1} is wrong`);
  }

  *#readNumber(): Generator<void, number> {
    const { buffer } = yield* this.#read(NUMBER_BYTES);
    return Number(new DataView(buffer).getBigUint64(0, true));
  }

  *#read(length: number): Generator<void, Bytes> {
    const bytes: number[] = [];
    yield* this.#take(length, (part) => bytes.push(...part));
    return Uint8Array.from(bytes);
  }

  /** Hands the next `length` bytes to `use`, in as many parts as they come in. */
  *#take(length: number, use: (part: Bytes) => unknown): Generator<void> {
    for (let left = length; left > 0; ) {
      while (this.#unread.length === 0) yield;
      const part = this.#unread.subarray(0, left);
      this.#unread = this.#unread.subarray(part.length);
      left -= part.length;
      use(part);
    }
  }
}

/** The checksum of zip and gzip. */
class Crc32 {
  readonly #table = Int32Array.from({ length: 256 }, (_, byte) => {
    let crc = byte;
    for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0xedb8_8320 : 0);
    return crc;
  });
  value = 0;

  /** Gives the bytes back. */
  add(bytes: Bytes): Bytes {
    const table = this.#table;
    let crc = ~this.value;
    for (let at = 0; at < bytes.length; at++)
      crc = (table[(crc ^ (bytes[at] as number)) & 0xff] as number) ^ (crc >>> 8);
    this.value = ~crc >>> 0;
    return bytes;
  }
}

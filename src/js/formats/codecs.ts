/** The codecs of Parquet and Arrow, with the checksums that their libraries skip. */

import { decompress as inflateZstd } from 'fzstd';
import { createCRC32, createXXHash32, createXXHash64, type IHasher } from 'hash-wasm';
import { decompressBlock } from 'lz4js';

/** Gives exactly `size` bytes, or throws. */
export type Unpack = (packed: Uint8Array, size: number) => Uint8Array;

/** Throws unless the low 32 bits of the bytes' hash are `expected`. */
export type Verify = (bytes: Uint8Array, expected: number) => void;

const LZ4_MAGIC = 0x184d2204;
const ZSTD_MAGIC = 0xfd2fb528;
const LZ4_FLAGS = { blockSums: 16, contentSize: 8, contentSum: 4 };

export function viewOf(bytes: Uint8Array): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
}

function verifier(hasher: IHasher): Verify {
  return (bytes, expected) => {
    const hash = Number.parseInt(hasher.init().update(bytes).digest().slice(-8), 16);
    if (hash !== expected >>> 0) throw new Error('a checksum does not match');
  };
}

export async function crc32Verifier(): Promise<Verify> {
  return verifier(await createCRC32());
}

function filled(bytes: Uint8Array, length: number): Uint8Array {
  if (length === bytes.length) return bytes;
  throw new Error('a part of it unpacks to the wrong size');
}

export const unpackLz4Block: Unpack = (packed, size) => {
  const bytes = new Uint8Array(size);
  return filled(bytes, decompressBlock(packed, bytes, 0, packed.length, 0));
};

/** lz4js's own reader of frames looks for a block's checksum before the block. */
export async function lz4FrameUnpacker(): Promise<Unpack> {
  const verify = verifier(await createXXHash32());
  return (packed, size) => {
    const [view, bytes] = [viewOf(packed), new Uint8Array(size)];
    const flags = view.getUint8(4);
    let [at, length] = [0, 0];
    const next = (): number => {
      at += 4;
      return view.getUint32(at - 4, true);
    };
    if (next() !== LZ4_MAGIC) throw new Error('a part of it is not lz4');
    at = flags & LZ4_FLAGS.contentSize ? 15 : 7;
    for (let head = next(); head !== 0; head = next()) {
      const [isStored, blockSize] = [head >>> 31, head & 0x7fffffff];
      if (at + blockSize > packed.length) throw new Error('a length in it is impossible');
      const block = packed.subarray(at, at + blockSize);
      at += blockSize;
      if (flags & LZ4_FLAGS.blockSums) verify(block, next());
      if (isStored) bytes.set(block, length);
      length = isStored ? length + blockSize : decompressBlock(block, bytes, 0, blockSize, length);
    }
    if (flags & LZ4_FLAGS.contentSum) verify(bytes, next());
    return filled(bytes, length);
  };
}

/** Where the first frame's blocks end, and so where its checksum is. */
function zstdBlocksEnd(view: DataView): number {
  const flags = view.getUint8(4);
  const [sizeFlag, isOneSegment] = [flags >> 6, (flags >> 5) & 1];
  let at = 6 - isOneSegment + ((1 << (flags & 3)) >> 1) + (sizeFlag ? 1 << sizeFlag : isOneSegment);
  for (let isLast = 0; !isLast; ) {
    const head = view.getUint16(at, true) | (view.getUint8(at + 2) << 16);
    const isRun = ((head >> 1) & 3) === 1;
    [at, isLast] = [at + 3 + (isRun ? 1 : head >> 3), head & 1];
  }
  return at;
}

export async function zstdUnpacker(): Promise<Unpack> {
  const verify = verifier(await createXXHash64());
  return (packed, size) => {
    if (size === 0) return new Uint8Array();
    // Given no buffer, the library takes whatever memory the data asks for.
    const bytes = new Uint8Array(size);
    filled(bytes, inflateZstd(packed, bytes).length);
    const view = viewOf(packed);
    const end =
      view.getUint32(0, true) === ZSTD_MAGIC && view.getUint8(4) & 4 && zstdBlocksEnd(view);
    if (end && end + 4 === packed.length) verify(bytes, view.getUint32(end, true));
    return bytes;
  };
}

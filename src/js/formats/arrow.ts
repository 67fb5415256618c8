/** The worker for Arrow IPC files and streams, which is what Feather files are too. */

import { CompressionType, setCompressionCodec, tableFromIPC } from '@uwdata/flechette';
import { decompress as unpackZstd } from 'fzstd';
import { decompressFrame as unpackLz4 } from 'lz4js';
import { arrowBatches } from './arrow-table.js';
import { tooLarge } from './batch.js';
import { serve, wholeFile } from './serve.js';

const MOST_MEBIBYTES = 1024;

let unpacked = 0;

function addCodec(
  type: (typeof CompressionType)[keyof typeof CompressionType],
  unpack: (packed: Uint8Array, into: Uint8Array) => number,
): void {
  setCompressionCodec(type, {
    encode: (bytes) => bytes,
    decode(packed: Uint8Array, size = 0) {
      unpacked += size;
      if (unpacked > MOST_MEBIBYTES << 20) {
        throw tooLarge(
          `The file unpacks to over ${MOST_MEBIBYTES} MiB. Save it as Parquet or CSV.`,
        );
      }
      const bytes = new Uint8Array(size);
      if (size === 0 || unpack(packed, bytes) === size) return bytes;
      throw new Error('a buffer unpacks to the wrong size');
    },
  });
}

addCodec(CompressionType.LZ4_FRAME, unpackLz4);
addCodec(CompressionType.ZSTD, (packed, into) => unpackZstd(packed, into).length);

serve('Arrow', async function* (chunks, _, warnings) {
  const bytes = await wholeFile(chunks, MOST_MEBIBYTES);
  const isMarked = (part: Uint8Array): boolean => String.fromCharCode(...part) === 'ARROW1';
  if (isMarked(bytes.subarray(0, 6)) && !isMarked(bytes.subarray(-6))) {
    throw new Error('its end is missing');
  }
  yield* arrowBatches(tableFromIPC(bytes, { useBigInt: true }), warnings);
});

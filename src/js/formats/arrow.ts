/** The worker for Arrow IPC files and streams, which is what Feather files are too. */

import { CompressionType, setCompressionCodec } from '@uwdata/flechette';
import { decodeIPC } from '@uwdata/flechette/src/decode/decode-ipc.js';
import { createTable } from '@uwdata/flechette/src/decode/table-from-ipc.js';
import { arrowBatches } from './arrow-table.js';
import { tooLarge } from './batch.js';
import { lz4FrameUnpacker, type Unpack, zstdUnpacker } from './codecs.js';
import { serve, wholeFile } from './serve.js';

const MAX_MEGABYTES = 1100;

let unpacked = 0;

function addCodec(
  type: (typeof CompressionType)[keyof typeof CompressionType],
  unpack: Unpack,
): void {
  setCompressionCodec(type, {
    encode: (bytes) => bytes,
    decode(packed: Uint8Array, size = 0) {
      unpacked += size;
      if (unpacked > MAX_MEGABYTES * 1e6) {
        throw tooLarge(`The file unpacks to over ${MAX_MEGABYTES} MB. Save it as Parquet or CSV.`);
      }
      return size === 0 ? new Uint8Array() : unpack(packed, size);
    },
  });
}

serve('Arrow', async function* (chunks, _, warnings) {
  const bytes = await wholeFile(chunks, MAX_MEGABYTES);
  addCodec(CompressionType.LZ4_FRAME, await lz4FrameUnpacker());
  addCodec(CompressionType.ZSTD, await zstdUnpacker());
  const isMarked = (part: Uint8Array): boolean => String.fromCharCode(...part) === 'ARROW1';
  const isFile = isMarked(bytes.subarray(0, 6));
  if (isFile && !isMarked(bytes.subarray(-6))) throw new Error('its end is missing');
  const data = decodeIPC(bytes);
  // Unlike a stream, a file may have a dictionary after its batches, and Polars' files do.
  if (isFile) delete data.dictsBeforeRecord;
  const exact = { useBigInt: true, useBigIntTimestamp: true, useDecimalInt: true };
  yield* arrowBatches(createTable(data, exact), warnings);
});

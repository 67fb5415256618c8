/**
 * Unpacks a table, a log or a snapshot in a worker. It is a part of the JSON reader's script, so that an app
 * has no more files to copy. A browser's `DecompressionStream` refuses a
 * file of several members, as `cat` and bgzip make.
 */

import { Inflate } from 'pako';
import { listen, post } from '#worker-scope';

let inflater: Inflate | undefined;

function unpack(part: Uint8Array | undefined): { chunks: Uint8Array[]; fault?: string } {
  const chunks: Uint8Array[] = [];
  if (!part) return inflater?.ended ? { chunks } : { chunks, fault: 'its end is missing' };
  if (!inflater || inflater.ended) {
    // Tapes and some servers pad the end.
    if (part.every((byte) => byte === 0)) return { chunks };
    inflater = new Inflate({ windowBits: 16 + 15, chunkSize: 1 << 18 });
  }
  inflater.onData = (data) => void chunks.push(data.slice());
  return inflater.push(part) ? { chunks } : { chunks, fault: inflater.msg };
}

export function serveGzip(): void {
  listen(
    (request) => request.kind === 'unpack' && post({ kind: 'unpacked', ...unpack(request.bytes) }),
  );
}

/** Any source as chunks of bytes, unpacked if it is gzipped. */

import { fetchLocation, toOwnBlob } from '#platform';
import { badParameter, describe, SherwoodError } from '../errors.js';
import { gunzip } from '../formats/gunzip.js';
import { type Inflater, inflateHere } from '../formats/inflate.js';
import type { ReadProgress } from '../generated/results.js';
import { isA } from '../realms.js';
import type { Source } from '../types.js';
import { chunksOf, joinChunks, totalLength } from './streams.js';

type Bytes = Uint8Array<ArrayBuffer>;

/** The most bytes in one chunk, which bounds the memory and time that each takes. */
const CHUNK_BYTES = 1 << 20;
/** A blob's own chunks go up to this, and copying them would take a tenth of reading a table. */
const MAX_UNCOPIED_BYTES = 2 << 20;

const MAX_MODEL_BYTES = 2 ** 30;

export function isText(source: Source): source is { text: string } {
  return typeof (source as { text?: unknown } | null)?.text === 'string';
}

export function canReadTwice(source: Source): boolean {
  return !isA(source, 'Response', 'ReadableStream');
}

/** The file's name, where the source has one. */
export function nameOf(source: Source): string | undefined {
  if (isA(source, 'Blob', 'File')) return (source as Partial<File>).name;
  const location = isA(source, 'Response') ? source.url : source;
  if (typeof location !== 'string' && !isA(location, 'URL')) return undefined;
  if (/^(data|blob):/.test(String(location))) return undefined;
  return (
    String(location)
      .replace(/[?#].*/, '')
      .split(/[/\\]/)
      .pop() || undefined
  );
}

/** Each chunk has a buffer of its own, so it can be handed over to a worker. */
export async function* readSource(
  source: Source,
  inflate: Inflater,
  signal: AbortSignal,
  onRead?: (progress: ReadProgress) => void,
): AsyncGenerator<Bytes> {
  try {
    const packed = rawChunks(source, signal, onRead);
    let head = new Uint8Array();
    while (head.length < 2) {
      const next = await packed.next();
      if (next.done) break;
      head = joinChunks([head, next.value]);
    }
    const isGzip = head[0] === 0x1f && head[1] === 0x8b;
    const whole = prepend(head, packed);
    if (!isGzip) return yield* whole;
    for await (const chunk of gunzip(whole, inflate, signal)) yield* copies(chunk);
  } catch (cause) {
    signal.throwIfAborted();
    if (cause instanceof SherwoodError) throw cause;
    throw unreadable(source, describe(cause), cause);
  }
}

/** The source's start: whole chunks, up to the one that reaches `bytes`. */
export async function readHead(
  source: Source,
  inflate: Inflater,
  bytes: number,
  signal = new AbortController().signal,
): Promise<Bytes[]> {
  const chunks: Bytes[] = [];
  let wanted = bytes;
  for await (const chunk of readSource(source, inflate, signal)) {
    chunks.push(chunk);
    wanted -= chunk.length;
    if (wanted <= 0) break;
  }
  return chunks;
}

export async function readModelFile(source: Source): Promise<Bytes> {
  const chunks = await readHead(source, inflateHere, MAX_MODEL_BYTES + 1);
  if (totalLength(chunks) <= MAX_MODEL_BYTES) return joinChunks(chunks);
  throw new SherwoodError('too-large', 'A model file may be 1 GB at most.');
}

function unreadable(source: Source, problem: string, cause?: unknown): SherwoodError {
  const name = nameOf(source);
  const message = `Could not read ${name ? `"${name}"` : 'the source'}: ${problem}.`;
  return new SherwoodError('unreadable-source', message, { cause });
}

async function* prepend(head: Bytes, rest: AsyncGenerator<Bytes>): AsyncGenerator<Bytes> {
  try {
    yield head;
    yield* rest;
  } finally {
    await rest.return(undefined);
  }
}

function* copies(chunk: Uint8Array): Generator<Bytes> {
  for (let start = 0; start < chunk.length; start += CHUNK_BYTES) {
    yield new Uint8Array(chunk.subarray(start, start + CHUNK_BYTES));
  }
}

async function* rawChunks(
  source: Source,
  signal: AbortSignal,
  onRead?: (progress: ReadProgress) => void,
): AsyncGenerator<Bytes> {
  const { chunks, totalBytes, areOwn } = await open(source, signal);
  let bytes = 0;
  for await (const chunk of chunks) {
    if (!ArrayBuffer.isView(chunk)) throw badParameter('A stream must give bytes, as Uint8Arrays.');
    const view = new Uint8Array(chunk.buffer as ArrayBuffer, chunk.byteOffset, chunk.byteLength);
    const isKept =
      areOwn && view.length === view.buffer.byteLength && view.length <= MAX_UNCOPIED_BYTES;
    for (const copy of isKept ? [view] : copies(view)) {
      bytes += copy.length;
      onRead?.(totalBytes && bytes <= totalBytes ? { bytes, totalBytes } : { bytes });
      yield copy;
    }
  }
}

interface Opened {
  chunks: AsyncIterable<unknown> | Iterable<unknown>;
  totalBytes?: number;
  /** Whether nothing else holds the chunks' buffers. */
  areOwn?: boolean;
}

async function open(source: Source, signal: AbortSignal): Promise<Opened> {
  if (typeof source === 'string' && (source.trim() === '' || /[\r\n|]|^\s*\{/.test(source))) {
    throw badParameter('A string source is a URL or a path. To pass content, use { text }.');
  }
  if (typeof source === 'string' || isA(source, 'URL')) {
    const found = await fetchLocation(source, signal);
    if (isA(found, 'Response')) return open(found, signal);
    return { chunks: chunksOf(found.stream, signal), totalBytes: found.size };
  }
  if (isA(source, 'Response')) {
    if (!source.ok) throw new Error(`the server answered ${source.status}`);
    const totalBytes = Number(source.headers.get('content-length'));
    return { chunks: source.body ? chunksOf(source.body, signal) : [], totalBytes };
  }
  if (isA(source, 'Blob', 'File'))
    return {
      chunks: chunksOf((await toOwnBlob(source)).stream(), signal),
      totalBytes: source.size,
      areOwn: true,
    };
  if (isA(source, 'ReadableStream')) return { chunks: chunksOf(source, signal) };
  if (isA(source, 'ArrayBuffer')) return open(new Uint8Array(source), signal);
  if (ArrayBuffer.isView(source)) return { chunks: [source], totalBytes: source.byteLength };
  if (isText(source)) {
    const other = Object.keys(source).find((key) => key !== 'text');
    if (other)
      throw badParameter(`"${other}" is no part of a source. Options go in the next argument.`);
    return open(new TextEncoder().encode(source.text), signal);
  }
  throw badParameter(
    'A source is a File, Blob, Response, ReadableStream, Uint8Array, URL or { text }. For rows ' +
      'or columns in memory, use ws.table.',
  );
}

/** Node's own globals, which the build binds by import, since Jest's jsdom hides or replaces them. */

export { Blob, File } from 'node:buffer';
export { DecompressionStream, ReadableStream } from 'node:stream/web';
export { TextDecoder, TextEncoder } from 'node:util';
export { MessageChannel } from 'node:worker_threads';

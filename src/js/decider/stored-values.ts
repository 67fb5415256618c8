/** A decider's keys and values. Each value starts with a line of JSON that has the version. */

import { SherwoodError } from '../errors.js';

const VERSION = 1;

/** A checkpoint has no writer. A log's `number` is that of the checkpoint that it was stored for. */
export interface Key {
  key: string;
  kind: 'batch' | 'checkpoint' | 'log';
  number: number;
  writer: string;
}

export function keyOf(tag: string, kind: Key['kind'], number: number, writer = ''): string {
  return `${tag}-${kind}-${number}${writer && '-'}${writer}`;
}

/** Those with this tag, by number. */
export function readKeys(tag: string, keys: Iterable<string>): Key[] {
  const pattern = new RegExp(`^${tag}-(batch|checkpoint|log)-(\\d+)-?(\\w*)$`);
  const found = [...keys].flatMap((key): Key[] => {
    const [, kind, number, writer = ''] = pattern.exec(key) ?? [];
    return kind ? [{ key, kind: kind as Key['kind'], number: Number(number), writer }] : [];
  });
  return found.sort((a, b) => a.number - b.number);
}

export function encode(content: unknown, rest: Uint8Array = new Uint8Array()): Uint8Array {
  const head = new TextEncoder().encode(`${JSON.stringify({ version: VERSION, content })}\n`);
  const bytes = new Uint8Array(head.length + rest.length);
  bytes.set(head);
  bytes.set(rest, head.length);
  return bytes;
}

export function decode<T>(bytes: Uint8Array): [content: T, rest: Uint8Array] {
  const end = bytes.indexOf(10) + 1;
  const { version, content } = JSON.parse(new TextDecoder().decode(bytes.subarray(0, end)));
  if (version === VERSION) return [content, bytes.subarray(end)];
  const message = `It was stored in format version ${version}. Upgrade sherwood-ml to read it.`;
  throw new SherwoodError('unsupported-model', message);
}

/** Writing a file so that it is whole or untouched, whatever happens meanwhile. */

import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import {
  createWriteStream,
  fstatSync,
  openSync,
  realpathSync,
  renameSync,
  rmSync,
  type Stats,
  statSync,
} from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { Writable } from 'node:stream';
import { PassThrough } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { createGzip } from 'node:zlib';
import { UsageError } from './arguments.js';
import { clearProgress } from './terminal.js';

export type Write = (content: Uint8Array | string) => Promise<void>;

const STDIN = 0;
const STDOUT = 1;

const unfinished = new Set<string>();

export function removeUnfinished(): void {
  for (const path of unfinished) rmSync(path, { force: true });
}

function statOf(file: string | number): Stats | undefined {
  return typeof file === 'number' ? fstatSync(file) : statSync(file, { throwIfNoEntry: false });
}

/** Links, other spellings and the shell's redirections all lead to one file's number. */
function refuseInputs(
  target: Stats | undefined,
  name: string,
  inputs: readonly (string | undefined)[],
): void {
  const isTarget = (input: string | undefined): boolean => {
    const own = input === undefined ? undefined : statOf(input === '-' ? STDIN : input);
    return own?.dev === target?.dev && own?.ino === target?.ino;
  };
  if (target?.isFile() && inputs.some(isTarget)) {
    throw new UsageError(`${name} is also an input, which would be lost. Choose another file.`);
  }
}

function writerTo(stream: Writable): Write {
  return (content) =>
    new Promise((resolve, reject) => {
      stream.write(content, (error) => (error ? reject(error) : resolve()));
    });
}

/** A name that promises another format would mislead whatever reads the file next. */
export function requireCsvName(out = '', input = ''): void {
  const ending = /\.(jsonl?|ndjson|parquet|arrow|feather|xlsx?|zip|tsv)(\.gz)?$/i.exec(out)?.[1];
  // Rows keep their own separator.
  if (!ending || (/tsv/i.test(ending) && /^-$|\.(tsv|tab|txt)(\.gz)?$/i.test(input))) return;
  throw new UsageError(
    `The rows are written as CSV, and not as ${ending}. Give --out a name such as scored.csv.`,
  );
}

export const print: Write = (content) => {
  if (process.stdout.isTTY) clearProgress();
  return writerTo(process.stdout)(content);
};

/**
 * Has `work` write to `path`, or without one to standard output. The file gets its name only once
 * it is whole, and one that ends in `.gz` is gzipped.
 */
export async function writing<Result>(
  path: string | undefined,
  inputs: readonly (string | undefined)[],
  work: (write: Write) => Promise<Result>,
): Promise<Result> {
  if (path === undefined || path === '-') {
    refuseInputs(statOf(STDOUT), 'Standard output', inputs);
    return work(print);
  }
  const existing = statOf(path);
  refuseInputs(existing, `"${path}"`, inputs);
  if (existing?.isDirectory() || !basename(path) || /[/\\]$/.test(path))
    throw new UsageError(`"${path}" is no name for a file.`);
  // A device or a pipe cannot be replaced.
  const isDirect = existing !== undefined && !existing.isFile();
  const final = existing && !isDirect ? realpathSync(path) : path;
  const draft = isDirect ? path : join(dirname(final), `.sherwood-${randomUUID()}.tmp`);
  const explain = (cause: unknown): never => {
    const problem = (cause as Error).message.replace(/^\w+: |, \w+( '.*)?$/g, '');
    throw new Error(`Could not write "${path}": ${problem}.`, { cause });
  };
  let fd = -1;
  try {
    fd = openSync(draft, isDirect ? 'w' : 'wx', existing?.mode);
  } catch (cause) {
    explain(cause);
  }
  if (!isDirect) unfinished.add(draft);
  const start = path.endsWith('.gz') ? createGzip() : new PassThrough();
  const written = pipeline(start, createWriteStream('', { fd, flush: !isDirect })).catch(explain);
  // Its failure shows in the next write, or at the end.
  written.catch(() => {});
  try {
    const result = await work(async (content) => {
      if (!start.write(content))
        await Promise.race([once(start, 'drain').catch(() => written), written]);
    });
    start.end();
    await written;
    if (!isDirect) renameSync(draft, final);
    return result;
  } finally {
    start.destroy();
    if (unfinished.delete(draft)) rmSync(draft, { force: true });
  }
}

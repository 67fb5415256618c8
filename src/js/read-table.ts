/** Streaming a CSV or TSV source to the workspace's reader. */

import type { Crew } from './crew.js';
import { badParameter, SherwoodError } from './errors.js';
import { feed } from './feed.js';
import { toJson } from './options.js';
import type { TableFacts } from './protocol.js';
import { canReadTwice, isText } from './sources.js';
import type { ReadOptions, Source } from './types.js';

export async function readCsv(
  crew: Crew,
  id: number,
  source: Source,
  options: ReadOptions,
): Promise<TableFacts> {
  try {
    return await readOnce(crew, id, source, options);
  } catch (error) {
    const column =
      error instanceof SherwoodError && error.code === 'late-type-change' && error.column;
    if (!column || !canReadTwice(source) || Object.hasOwn(options.types ?? {}, column)) throw error;
    return readCsv(crew, id, source, { ...options, types: { ...options.types, [column]: 'text' } });
  }
}

async function readOnce(
  crew: Crew,
  id: number,
  source: Source,
  { name: _, format, signal, onProgress, ...dialect }: ReadOptions,
): Promise<TableFacts> {
  if (format !== undefined && format !== 'csv' && format !== 'tsv') {
    throw badParameter(`format must be 'csv' or 'tsv', not "${format}".`);
  }
  if (format === 'tsv') dialect.delimiter ??= '\t';
  if (isText(source)) dialect.encoding = 'utf-8';

  await crew.call('openCsv', [id, toJson(dialect)], { signal });
  await feed(crew, source, { signal, onProgress }, (bytes, signal) =>
    crew.call('pushCsv', [id, bytes], { signal, transfer: [bytes.buffer] }),
  );
  return crew.call('finishCsv', [id], { signal });
}

/** Making a table in the workspace, from a file or from memory. */

import { isSparse, toSlabs, toSparseSlab } from './cells.js';
import type { Crew } from './crew.js';
import { SherwoodError } from './errors.js';
import { feed } from './feed.js';
import { checkOptions, toJson } from './options.js';
import type { TableFacts } from './protocol.js';
import { Held } from './remote.js';
import type { Site } from './site.js';
import { canReadTwice, isText, nameOf } from './sources.js';
import { Table } from './table.js';
import type { ReadOptions, Source, TableData, TableOptions } from './types.js';

const TABLE_OPTIONS = ['name', 'types', 'missing', 'decimal', 'dateOrder', 'signal'];
const READ_OPTIONS = [
  ...TABLE_OPTIONS,
  'format',
  'delimiter',
  'encoding',
  'header',
  'skipLines',
  'onProgress',
];

export function readTable(
  { crew, engine }: Site,
  source: Source,
  options: ReadOptions,
): Promise<Table> {
  checkOptions(engine, 'readTable', options, READ_OPTIONS);
  return makeTable(crew, options.name ?? nameOf(source), (id) =>
    readCsv(crew, id, source, options),
  );
}

export function buildTable(
  { crew, engine }: Site,
  data: TableData,
  options: TableOptions,
): Promise<Table> {
  checkOptions(engine, 'table', options, isSparse(data) ? ['name', 'signal'] : TABLE_OPTIONS);
  const { name, signal, ...typing } = options;
  if (isSparse(data)) {
    const slab = toSparseSlab(data);
    return makeTable(crew, name, (id) => crew.call('buildSparse', [id, slab], { signal }));
  }
  const { names, slabs } = toSlabs(data);
  return makeTable(crew, name, (id) =>
    crew.call('buildTable', [id, toJson(typing), names, slabs], { signal }),
  );
}

async function makeTable(
  crew: Crew,
  name: string | undefined,
  fill: (id: number) => Promise<TableFacts>,
): Promise<Table> {
  return new Table(await Held.make(crew, name ?? 'table', fill));
}

async function readCsv(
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
  { name: _, signal, onProgress, ...dialect }: ReadOptions,
): Promise<TableFacts> {
  if (isText(source)) dialect.encoding = 'utf-8';

  await crew.call('openTable', [id, toJson(dialect)], { signal });
  await feed(crew, source, { signal, onProgress }, (bytes, signal) =>
    crew.call('push', [id, bytes], { signal, transfer: [bytes.buffer] }),
  );
  return crew.call('finishTable', [id], { signal });
}

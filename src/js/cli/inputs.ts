/** Opening the files that the commands read, and the flags for that. */

import { createReadStream, statSync } from 'node:fs';
import { Readable } from 'node:stream';
import { blob } from 'node:stream/consumers';
import { pathToFileURL } from 'node:url';
import {
  type ColumnType,
  Model,
  type ReadOptions,
  type Source,
  type Table,
  type Warning,
  type Workspace,
} from '../index.js';
import { type Arguments, type Flags, UsageError } from './arguments.js';
import { bytesRead } from './terminal.js';

export const THREAD_FLAGS: Flags = {
  threads: ['N', 'How many threads to use. The default is one for each core'],
};

export const READ_FLAGS: Flags = {
  ...THREAD_FLAGS,
  delimiter: ['CHARACTER', "Between a file's cells, or the word tab"],
  encoding: ['LABEL', 'Such as windows-1252. The default is UTF-8'],
  decimal: ['MARK', 'A point or a comma'],
  'date-order': ['ORDER', 'dmy, mdy or ymd'],
  missing: ['CELL...', 'A cell that means missing, such as -999'],
  types: ['COLUMN=TYPE...', 'number, category, date or text'],
  header: ['', 'The first row names the columns'],
  'no-header': ['', 'The first row is data'],
  'skip-lines': ['N', 'How many lines come before the table'],
  sheet: ['NAME', "A workbook's sheet"],
  key: ['PATH', 'Where the table is in a JSON document'],
  orient: ['OUTER', 'columns or index, for a JSON object of objects'],
};

export const LOAD_FLAGS: Flags = {
  'load-options': ['JSON', 'Options of Model.load, such as categories'],
};

export const TIMES_FLAGS: Flags = {
  times: ['TIMES...', 'In survival: give the chance of lasting to each, such as 12,24'],
};

export function readOptions(given: Arguments): ReadOptions {
  const typeOf = (text: string): [string, ColumnType] => {
    const [, column, type] = /^(.*)=(\w+)$/s.exec(text) ?? [];
    if (column === undefined)
      throw new UsageError(`--types must be like zip=category, not "${text}".`);
    return [column, type as ColumnType];
  };
  const delimiter = given.text('delimiter');
  return {
    delimiter: delimiter === 'tab' || delimiter === '\\t' ? '\t' : delimiter,
    encoding: given.text('encoding'),
    decimal: given.text('decimal') as ReadOptions['decimal'],
    dateOrder: given.text('date-order') as ReadOptions['dateOrder'],
    missing: given.has('missing') ? given.all('missing') : undefined,
    types: Object.fromEntries(given.all('types').map(typeOf)),
    header: given.has('header') || (given.has('no-header') ? false : undefined),
    skipLines: given.number('skip-lines'),
    sheet: given.text('sheet'),
    key: given.text('key'),
    orient: given.text('orient') as ReadOptions['orient'],
  };
}

/** A file that is not named, or is named `-`, is standard input. */
export function streamOf(path = '-'): Source {
  if (path === '-' && process.stdin.isTTY) throw new UsageError('Name a file, or pipe one in.');
  const isPipe = path === '-' || statSync(path, { throwIfNoEntry: false })?.isFIFO();
  if (!isPipe) return pathToFileURL(path);
  return Readable.toWeb(path === '-' ? process.stdin : createReadStream(path)) as ReadableStream;
}

/** One that can be read twice, which a pipe cannot. */
export async function sourceOf(path?: string): Promise<Source> {
  const source = streamOf(path);
  return source instanceof URL ? source : ((await blob(source as never)) as Blob);
}

export async function readTable(
  ws: Workspace,
  source: Source,
  given: Arguments,
  model?: Model,
): Promise<Table> {
  return ws.readTable(source, { ...readOptions(given), model, onProgress: bytesRead('Reading') });
}

/** Those of training were shown then. */
export function loadWarnings(model: Model): readonly Warning[] {
  return model.params ? [] : model.warnings;
}

export async function loadModel(given: Arguments): Promise<Model> {
  const times = given.numbers('times');
  const model = await Model.load(streamOf(given.operands[0]), given.object('load-options'));
  return times ? model.withTimes(times) : model;
}

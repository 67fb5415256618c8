/** Tables, and the settings that each was read with. */

import { type ReadOptions, SherwoodError, type Table, type TransformOptions } from 'sherwood-ml';
import { engine } from './engine';
import type { ReadSettings, Shape, TableItem } from './items';
import { fromSnapshot } from './snapshots';

const readings = new WeakMap<Table, ReadSettings>();
/** How many rows each table had before its filter. */
export const unfilteredRows = new WeakMap<Table, number>();

export function readingOf(table: Table): ReadSettings {
  return readings.get(table) ?? {};
}

type Controls = Pick<ReadOptions, 'signal' | 'onProgress'>;

export async function readTable(
  file: File,
  read: ReadSettings,
  controls: Controls,
): Promise<Table> {
  const { shape, ...options } = read;
  let table: Table;
  try {
    table = await (await engine).readTable(file, { ...options, ...controls });
  } catch (error) {
    // Another sheet or header may lack a column whose type was set.
    const column =
      error instanceof SherwoodError && error.code === 'unknown-column' && error.column;
    if (!column || !Object.hasOwn(read.types ?? {}, column)) throw error;
    const { [column]: _, ...types } = read.types ?? {};
    return readTable(file, { ...read, types }, controls);
  }
  return shaped(table, read, controls.signal);
}

/** The table of an item, which may be inside a snapshot. */
export async function readItem(
  { file, savedAs }: TableItem,
  read: ReadSettings,
  signal: AbortSignal,
): Promise<Table> {
  if (savedAs === undefined) return readTable(file, read, { signal });
  return shaped(await fromSnapshot<Table>(file, savedAs, signal), read, signal);
}

export function transformOptions({ add = [], filter }: Shape): TransformOptions {
  // An object reads better in code, but puts first the keys that are whole numbers.
  const columns = add.some(([name]) => /^\d+$/.test(name)) ? add : Object.fromEntries(add);
  return { ...(add.length > 0 && { add: columns }), ...(filter && { filter }) };
}

/** It takes the table over. */
async function shaped(
  whole: Table,
  read: ReadSettings,
  signal: AbortSignal | undefined,
): Promise<Table> {
  const options = read.shape && { ...transformOptions(read.shape), signal };
  const table = options
    ? await (await engine).transform(whole, options).finally(() => whole.dispose())
    : whole;
  readings.set(table, read);
  unfilteredRows.set(table, whole.rows);
  return table;
}

/** Equal settings give the same key, whatever the order of their fields. */
export function readingKey({ types = {}, shape, ...options }: ReadSettings): string {
  const given = Object.entries(options).filter(([, value]) => value !== undefined);
  return JSON.stringify([
    given.sort(),
    Object.entries(types).sort(),
    shape?.add ?? [],
    shape?.filter,
  ]);
}

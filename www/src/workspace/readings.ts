/** Tables, and the settings that each was read with. */

import { type ReadOptions, SherwoodError, type Table } from 'sherwood-ml';
import { engine } from './engine';
import type { ReadSettings } from './items';

const readings = new WeakMap<Table, ReadSettings>();

export function readingOf(table: Table): ReadSettings {
  return readings.get(table) ?? {};
}

export async function readTable(
  file: File,
  read: ReadSettings,
  controls: Pick<ReadOptions, 'signal' | 'onProgress'>,
): Promise<Table> {
  try {
    const table = await (await engine).readTable(file, { ...read, ...controls });
    readings.set(table, read);
    return table;
  } catch (error) {
    // Another sheet or header may lack a column whose type was set.
    const column =
      error instanceof SherwoodError && error.code === 'unknown-column' && error.column;
    if (!column || !Object.hasOwn(read.types ?? {}, column)) throw error;
    const { [column]: _, ...types } = read.types ?? {};
    return readTable(file, { ...read, types }, controls);
  }
}

/** Equal settings give the same key, whatever the order of their fields. */
export function readingKey({ types = {}, ...options }: ReadSettings): string {
  const given = Object.entries(options).filter(([, value]) => value !== undefined);
  return JSON.stringify([given.sort(), Object.entries(types).sort()]);
}

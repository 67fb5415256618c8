import { type Model, SherwoodError, type Table } from 'sherwood-ml';
import { engine } from '../../workspace/engine';
import type { ReadSettings } from '../../workspace/items';

/** Reads and predicts a file. Ambiguous cells are read as the model's training rows were. */
export async function predictFile(
  model: Model,
  file: File,
  given: ReadSettings,
  signal: AbortSignal,
) {
  const ws = await engine;
  for (let read: ReadSettings | undefined = given; ; ) {
    let table: Table | undefined;
    try {
      table = await ws.readTable(file, { ...read, signal });
      return { table, read, predictions: await ws.predict(model, table, { signal }) };
    } catch (error) {
      table?.dispose();
      read = error instanceof SherwoodError ? settle(model, read, error) : undefined;
      if (!read) throw error;
    }
  }
}

/** Other settings to try, unless only a person can tell. */
function settle(model: Model, read: ReadSettings, { code, column }: SherwoodError) {
  const isAboutCells = ['ambiguous-input', 'bad-value', 'infinite-value'].includes(code);
  if (!isAboutCells || column === undefined || Object.hasOwn(read.types ?? {}, column)) return;
  const own = model.columns.find(({ name }) => name === column);
  if (own?.type === 'number') {
    const decimal = own.decimal ?? model.columns.find((it) => it.decimal)?.decimal;
    return code === 'ambiguous-input' && decimal && !read.decimal
      ? { ...read, decimal }
      : undefined;
  }
  if (own?.type === 'date' && code === 'ambiguous-input' && !own.dateOrder) return;
  // A model reads text as it read its training rows, and ignores columns that are not its own.
  return { ...read, types: { ...read.types, [column]: 'text' as const } };
}

import { readFileSync } from 'node:fs';

/** A file that `tests/files/make.py` wrote. */
export const saved = (name) => readFileSync(new URL(`../files/${name}`, import.meta.url));

/** All that a user can see of a table. Each writer spells dates its own way, so those are moments. */
export async function contents(ws, table) {
  const rows = await ws.rows(table, { count: table.rows });
  const dates = table.columns.filter(({ type }) => type === 'date');
  for (const row of rows) {
    for (const { name } of dates) row[name] &&= Date.parse(`${row[name].replace('T', ' ')} UTC`);
  }
  return { columns: table.columns, rows };
}

export const codes = (table) => table.warnings.map(({ code }) => code);

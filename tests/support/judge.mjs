import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { scratchFolder } from './data.mjs';

export const python = process.env.SHERWOOD_PYTHON;
export const skip = !python && 'there is no Python with xgboost';
export const folder = scratchFolder();
export const modelPath = join(folder, 'model.json');
export const script = (name) => fileURLToPath(new URL(`../xgboost/${name}`, import.meta.url));

export async function saved(ws, name, text, options) {
  const csv = join(folder, name);
  writeFileSync(csv, text);
  return { csv, table: await ws.readTable(csv, options) };
}

/** Asks tests/xgboost/judge.py about a model and a file. */
export function ask(question, model, { csv }, details = {}) {
  const path = details.format ? join(folder, `model.${details.format}`) : modelPath;
  writeFileSync(path, model.save(details.format));
  const input = JSON.stringify({ ask: question, model: path, csv, ...details });
  return JSON.parse(execFileSync(python, [script('judge.py'), input], { maxBuffer: 1 << 28 }));
}

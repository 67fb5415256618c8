/** `sherwood-ml predict` on a 2 GB CSV, beside pandas with XGBoost. Each runs once, in a process of its own. */

import { execFileSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { root } from '../../pkg-config/shell.mjs';
import { folder } from './compare.mjs';
import { writeCsv } from './csv.mjs';

const MEGABYTES = Number(process.env.MEGABYTES ?? 2000);

const [model, scored] = ['model.json', 'scored.csv'].map((name) => join(folder, name));
const command = [process.execPath, join(root, 'bin/sherwood-ml.mjs')];

/** @param {number} megabytes */
const rowsOf = (megabytes) => writeCsv(megabytes, (value) => value.toFixed(4));

/** @param {Pick<import('./compare.mjs').Stage, 'python'>} stage */
export function run({ python }) {
  const script = join(root, 'benches/performance/command_peer.py');
  /** @param {string[]} args @returns {{ seconds: number, megabytes: number, printed: string }} */
  const measure = (...args) =>
    JSON.parse(execFileSync(python, [script, 'measure', ...args]).toString());
  measure(...command, 'train', rowsOf(10).path, '--target', 'y', '--rounds', '100', '--out', model);
  const { path, rows } = rowsOf(MEGABYTES);
  const ours = measure(...command, 'predict', model, path, '--out', scored);
  const theirs = measure(python, script, 'predict', model, path, scored);
  for (const file of [path, scored]) rmSync(file);
  console.log(
    `\n| ${MEGABYTES} MB, ${rows} rows | Time | Over the peer | Peak memory |\n|---|---|---|---|`,
  );
  for (const [name, it] of Object.entries({
    'sherwood-ml predict': ours,
    'pandas and XGBoost': theirs,
  })) {
    console.log(
      `| ${name} | ${it.seconds.toFixed(0)} s | ${(it.seconds / theirs.seconds).toFixed(2)} | ${it.megabytes.toFixed(0)} MB |`,
    );
  }
  console.log(`Before writing, the peer took ${Number(theirs.printed).toFixed(0)} s.`);
}

/** Running the modules of `toPython`, and a table with every kind of awkward name and cell. */

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { folder, python } from '../support/judge.mjs';
import { randomSource } from '../support/random.mjs';

let files = 0;

/** Writes a file where Python runs, and gives its name. */
export function written(content, extension) {
  const name = `file${files++}.${extension}`;
  writeFileSync(join(folder, name), content);
  return name;
}

export const moduleOf = (model) => written(model.toPython(), 'py').slice(0, -3);

/** Runs a script of this folder, which takes and gives JSON. */
export function runScript(name, input, env = {}) {
  const script = fileURLToPath(new URL(name, import.meta.url));
  // XGBoost's threads spin while they wait, which is slow beside other tests.
  const options = { cwd: folder, input: JSON.stringify(input), maxBuffer: 1 << 28 };
  return JSON.parse(
    execFileSync(python, [script], {
      ...options,
      env: { ...process.env, OMP_NUM_THREADS: '1', ...env },
    }),
  );
}

/** Each question has a `module` and an `expression`, in which its other fields are variables. */
export const askPython = (questions, env) => runScript('python.py', questions, env);

/** The value of an answer that has no error and no warning. */
export function cleanValue({ value, error, warnings }) {
  assert.deepEqual([error, warnings], [undefined, []]);
  return value;
}

export function quotedCsv(rows) {
  const names = Object.keys(rows[0]);
  const line = (cells) => `${cells.map((it) => `"${String(it ?? '').replaceAll('"', '""')}"`)}\n`;
  return [names, ...rows.map((row) => names.map((name) => row[name]))].map(line).join('');
}

const AWKWARD = {
  truth: ['True', 'False'],
  cases: ['Yes', 'no', 'YES', 'No', 'NA'],
  zip: ['02134', '10001', '00501', ''],
  floor: ['1', '2', '7', ''],
  padded: [' a', 'b ', 'a', '', 'd', 'e'],
  'it\'s "a.b" [c] <d> \\n`': ['say "hi"', "it's", 'back\\slash', 'two\nlines', '"""', ''],
  'größe 日本\f': ['é', '日本', '😀', 'z\fz', 'a', ''],
  count: ['1', '2', '?', 'None', '3e1', '', '7', '-999'],
  empty: [''],
  town: ['Lyon', 'LYON', 'Lyon', 'Lyon', 'Saint Malo', 'saint malo', 'Orléans', 'Orle\u0301ans'],
  code: ['a', 'A', 'b', 'B'],
  agrees: ['0', '1', ''],
  seconds: ['1700000001', '1700000002', '1700000003', '1700000004'],
  when: ['2024-02-29T23:30:00+02:00', '2023-12-31 06:15', '', '2024-07-04', '1965-01-09T18:00:00Z'],
};

export const AWKWARD_OPTIONS = {
  types: { floor: 'category', empty: 'number' },
  missing: ['', 'NA', '?', '-999'],
};

/** Every cell is text, and every column moves `y`. */
export function awkwardRows(count) {
  const random = randomSource('awkward');
  return Array.from({ length: count }, () => {
    const row = { y: random.uniform() };
    for (const [name, cells] of Object.entries(AWKWARD)) {
      const at = random.below(cells.length);
      row[name] = cells[at];
      row.y += at;
    }
    return row;
  });
}

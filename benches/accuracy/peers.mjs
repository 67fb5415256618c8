/** The exported tables and the peers' errors on them, computed once and kept. */

import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { cached, root, run, SetupError, versions, which } from '../../pkg-config/shell.mjs';

/**
 * @typedef {import('./tables.mjs').TableChoice} TableChoice
 * @typedef {{ error: number, seconds: number, threads: number }} PeerResult
 * @typedef {object} ExportedTable
 * @property {TableChoice} choice
 * @property {string} folder holds `train-N.csv` and `test-N.csv` for each split
 * @property {number} rows
 * @property {number} classes 0 for an amount
 * @property {(number | string)[][]} truths each split's held-out targets
 */

export const THREADS = 2;
const { xgboost, numpy, pandas } = versions.python;
const PINS = { xgboost, numpy, pandas, ...versions.accuracy };

/** @param {string} name */
const script = (name) => join(root, 'benches/accuracy', name);

/** @param {string} path */
const readJson = (path) => JSON.parse(readFileSync(path, 'utf8'));

/**
 * An environment of its own, so that the tests need not download these packages.
 * @param {Record<string, string>} wanted
 */
export async function usePeerPython(purpose = 'accuracy', wanted = PINS) {
  const inside = process.platform === 'win32' ? 'Scripts/python.exe' : 'bin/python';
  const folder = await cached(
    `python-${purpose}-${Object.values(wanted).join('-')}`,
    async (venv) => {
      const system = which('python3', 'python');
      if (!system) throw new SetupError('The benchmark needs Python on PATH.');
      const cpuOnly = process.platform === 'darwin' ? 'xgboost' : 'xgboost-cpu';
      const pins = Object.entries(wanted).map(
        ([name, version]) => `${name === 'xgboost' ? cpuOnly : name}==${version}`,
      );
      await run(system, ['-m', 'venv', venv]);
      await run(join(venv, inside), ['-m', 'pip', 'install', '--quiet', ...pins]);
    },
  );
  return join(folder, inside);
}

/**
 * It is named for all that decides its contents, so a stale result is never read.
 * @param {TableChoice} choice
 */
function folderOf(choice) {
  const scripts = ['export.py', 'peers.py'].map((name) => readFileSync(script(name), 'utf8'));
  const digest = createHash('sha256').update(JSON.stringify([choice, PINS, scripts]));
  const name = `${basename(choice.source)}-${digest.digest('hex').slice(0, 8)}`;
  return join(root, 'build/bench/accuracy', name);
}

/**
 * Each table's copy of a JSON file, after running a script on those that lack it.
 * @param {TableChoice[]} choices
 * @param {string} file
 * @param {string[]} command
 */
async function resultsOf(choices, file, command) {
  const missing = choices.filter((choice) => !existsSync(join(folderOf(choice), file)));
  if (missing.length > 0) {
    console.error(`Making ${file} for ${missing.map(({ source }) => source).join(', ')}`);
    for (const choice of missing) mkdirSync(folderOf(choice), { recursive: true });
    const jobs = JSON.stringify(missing.map((choice) => [choice, folderOf(choice)]));
    await run(await usePeerPython(), [...command, jobs]);
  }
  return choices.map((choice) => readJson(join(folderOf(choice), file)));
}

/**
 * @param {TableChoice[]} choices
 * @returns {Promise<ExportedTable[]>}
 */
export async function exportTables(choices) {
  const all = await resultsOf(choices, 'table.json', [script('export.py')]);
  return choices.map((choice, at) => ({ choice, folder: folderOf(choice), ...all[at] }));
}

/**
 * @param {string} peer a key of `PEERS` in peers.py
 * @param {TableChoice[]} choices tables that have been exported
 * @returns {Promise<PeerResult[]>}
 */
export function peerResults(peer, choices, threads = THREADS) {
  return resultsOf(choices, `${peer}.json`, [script('peers.py'), peer, String(threads)]);
}

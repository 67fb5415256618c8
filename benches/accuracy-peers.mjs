/** The exported tables and the peers' errors on them, computed once and kept. */

import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { cached, root, run, SetupError, versions, which } from '../pkg-config/shell.mjs';

/**
 * @typedef {{ truth: (number | string)[], xgboost: number, lightgbm: number }} Split
 * @typedef {{ folder: string, rows: number, classes: number, splits: Split[] }} Peers
 */

const SCRIPT = join(root, 'benches/accuracy_peer.py');
const { xgboost, numpy, pandas } = versions.python;
const PINS = { xgboost, numpy, pandas, ...versions.accuracy };

/** An environment of its own, so that the tests need not download these packages. */
export async function usePeerPython() {
  const inside = process.platform === 'win32' ? 'Scripts/python.exe' : 'bin/python';
  const folder = await cached(`python-accuracy-${Object.values(PINS).join('-')}`, async (venv) => {
    const system = which('python3', 'python');
    if (!system) throw new SetupError('The benchmark needs Python on PATH.');
    const cpuOnly = process.platform === 'darwin' ? 'xgboost' : 'xgboost-cpu';
    const pins = Object.entries(PINS).map(
      ([name, version]) => `${name === 'xgboost' ? cpuOnly : name}==${version}`,
    );
    await run(system, ['-m', 'venv', venv]);
    await run(join(venv, inside), ['-m', 'pip', 'install', '--quiet', ...pins]);
  });
  return join(folder, inside);
}

/**
 * @param {import('./accuracy-tables.mjs').TableChoice} choice
 * @returns {Promise<Peers>} the folder holds `train-N.csv` and `test-N.csv` for each split
 */
export async function peersOn(choice) {
  // The folder is named for all that decides its contents, so a stale result is never read.
  const recipe = JSON.stringify([choice, PINS, readFileSync(SCRIPT, 'utf8')]);
  const digest = createHash('sha256').update(recipe).digest('hex').slice(0, 8);
  const folder = join(root, 'build/bench/accuracy', `${basename(choice.source)}-${digest}`);
  const result = join(folder, 'peers.json');
  if (!existsSync(result)) {
    console.error(`Training the peers on ${choice.source}`);
    rmSync(folder, { recursive: true, force: true });
    mkdirSync(folder, { recursive: true });
    await run(await usePeerPython(), [SCRIPT, JSON.stringify(choice), folder]);
  }
  return { folder, ...JSON.parse(readFileSync(result, 'utf8')) };
}

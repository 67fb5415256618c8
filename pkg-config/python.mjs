/** Cached Python environments with the real peers. */

import { join } from 'node:path';
import { ask, cached, run, versions, which } from './shell.mjs';

/** The pinned packages need it. */
export const MIN_PYTHON = '3.11';

const PIP_INSTALL = ['-m', 'pip', 'install', '--quiet', '--disable-pip-version-check'];

/**
 * XGBoost's own CPU-only wheel saves downloading CUDA libraries. On macOS the usual one has none.
 * @param {string} name
 */
function wheel(name) {
  return name === 'xgboost' && process.platform !== 'darwin' ? 'xgboost-cpu' : name;
}

/**
 * @param {Record<string, string>} [more] packages besides the usual ones, with their versions
 * @returns {Promise<string | undefined>} the interpreter, or nothing where there is no Python to start from
 */
export async function usePython(more = {}) {
  const check = `import ensurepip, sys; assert sys.version_info >= (${MIN_PYTHON.replace('.', ', ')})`;
  const system = [which('python3'), which('python')].find(
    (path) => path && ask(path, ['-c', check]) === '',
  );
  if (!system) return undefined;
  const inside = process.platform === 'win32' ? 'Scripts/python.exe' : 'bin/python';
  const wanted = { ...versions.python, ...more };
  const pins = Object.entries(wanted).map(([name, version]) => `${wheel(name)}==${version}`);
  const folder = await cached(`python-${Object.values(wanted).join('-')}`, async (folder) => {
    await run(system, ['-m', 'venv', folder]);
    await run(join(folder, inside), [...PIP_INSTALL, ...pins]);
  });
  return join(folder, inside);
}

/**
 * The oldest and the newest XGBoost that model files must suit.
 * @param {string} python
 * @returns {Promise<Record<string, string>>} each release's folder, for PYTHONPATH
 */
export async function useOtherXgboosts(python) {
  /** @type {Record<string, string>} */
  const folders = {};
  for (const release of versions.otherXgboosts) {
    // The newest asks for a later Python than it needs.
    const alone = ['--no-deps', '--ignore-requires-python', `${wheel('xgboost')}==${release}`];
    folders[release] = await cached(`xgboost-${release}`, (folder) =>
      run(python, [...PIP_INSTALL, '--target', folder, ...alone]),
    );
  }
  return folders;
}

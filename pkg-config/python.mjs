/** A cached Python environment with the real `xgboost` and `vowpalwabbit`. */

import { join } from 'node:path';
import { ask, cached, run, versions, which } from './shell.mjs';

/** The pinned packages need it. */
export const LEAST_PYTHON = '3.11';

/** @returns {Promise<string | undefined>} the interpreter, or nothing where there is no Python to start from */
export async function usePython() {
  const check = `import ensurepip, sys; assert sys.version_info >= (${LEAST_PYTHON.replace('.', ', ')})`;
  const system = [which('python3'), which('python')].find(
    (path) => path && ask(path, ['-c', check]) === '',
  );
  if (!system) return undefined;
  const inside = process.platform === 'win32' ? 'Scripts/python.exe' : 'bin/python';
  // XGBoost's own CPU-only wheel saves downloading CUDA libraries. On macOS the usual one has none.
  const wheel = (/** @type {string} */ name) =>
    name === 'xgboost' && process.platform !== 'darwin' ? 'xgboost-cpu' : name;
  const pins = Object.entries(versions.python).map(
    ([name, version]) => `${wheel(name)}==${version}`,
  );
  const folder = await cached(
    `python-${Object.values(versions.python).join('-')}`,
    async (folder) => {
      await run(system, ['-m', 'venv', folder]);
      await run(join(folder, inside), [
        '-m',
        'pip',
        'install',
        '--quiet',
        '--disable-pip-version-check',
        ...pins,
      ]);
    },
  );
  return join(folder, inside);
}

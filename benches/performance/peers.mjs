/** The native libraries that tables, training and predicting are timed beside. */

import { cached, run, versions } from '../../pkg-config/shell.mjs';
import { usePeerPython } from '../accuracy/peers.mjs';

/**
 * @param {import('./compare.mjs').Stage} stage
 * @param {Record<string, string>} packages beside the newest XGBoost
 * @returns {Promise<import('./compare.mjs').Stage>} with a Python that has them
 */
export async function withPeers(stage, packages = versions.speed) {
  const { numpy, pandas } = versions.python;
  const python = await usePeerPython('speed', { numpy, pandas, ...packages });
  // It has no CPU-only wheel, but runs without CUDA's libraries, and on an older Python than it asks for.
  const alone = ['--no-deps', '--ignore-requires-python', `xgboost==${versions.newestXgboost}`];
  const pythonPath = await cached(`xgboost-${versions.newestXgboost}`, (folder) =>
    run(python, ['-m', 'pip', 'install', '--quiet', '--target', folder, ...alone]),
  );
  return { ...stage, python, pythonPath };
}

import { execFileSync, spawnSync } from 'node:child_process';
import { resolve } from 'node:path';
import { nativeFeatures, root } from '../../pkg-config/shell.mjs';

/** Builds one of the crate's examples, and gives its path. */
export function example(name) {
  execFileSync('cargo', ['build', '--quiet', '--locked', '--example', name, ...nativeFeatures], {
    cwd: root,
  });
  return resolve(root, process.env.CARGO_TARGET_DIR ?? 'target', 'debug/examples', name);
}

const MPI_FLAGS =
  `--allow-run-as-root --oversubscribe --mca mpi_yield_when_idle 1 --mca btl self,tcp
  --mca btl_tcp_if_include lo --mca oob_tcp_if_include lo`.split(/\s+/);

export const skipMpi = !process.env.SHERWOOD_MPI && 'SHERWOOD_MPI is not set';

/** A function that trains on a file with some ranks, on loopback, and saves the model at a path. */
export function mpiTrainer(model) {
  const program = example('train_mpi');
  return (ranks, file, options) =>
    spawnSync(
      'mpirun',
      [...MPI_FLAGS, '-n', ranks, program, file, JSON.stringify(options), model],
      {
        encoding: 'utf8',
        timeout: 120_000,
        env: { ...process.env, RAYON_NUM_THREADS: '1' },
      },
    );
}

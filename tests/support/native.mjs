import { execFileSync } from 'node:child_process';
import { resolve } from 'node:path';
import { nativeFeatures, root } from '../../pkg-config/shell.mjs';

/** Builds one of the crate's examples, and gives its path. */
export function example(name) {
  execFileSync('cargo', ['build', '--quiet', '--locked', '--example', name, ...nativeFeatures], {
    cwd: root,
  });
  return resolve(root, process.env.CARGO_TARGET_DIR ?? 'target', 'debug/examples', name);
}

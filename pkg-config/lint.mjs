/** `npm run lint`: formatting, lints, types, the direction of imports, and that the API reference is current. */

import { buildPackage } from './bundle.mjs';
import { checkModuleOrder } from './imports.mjs';
import { main, nativeFeatures, run, runPackage } from './shell.mjs';
import { cargoForWasm } from './wasm.mjs';

await main(async () => {
  checkModuleOrder();
  // Building runs `tsc` on the package, and gives the page the declarations that it is checked with.
  await buildPackage();
  await runPackage('typescript/bin/tsc', ['-p', 'www']);
  await run(process.execPath, ['pkg-config/docs.mjs', '--check']);
  await runPackage('@biomejs/biome/bin/biome', ['ci', '--error-on-warnings']);
  await run('cargo', ['fmt', '--check']);
  await run('cargo', ['fmt', '--check', '--manifest-path', 'fuzz/Cargo.toml']);
  const denyWarnings = ['--', '-D', 'warnings'];
  await Promise.all([
    run('cargo', ['clippy', '--locked', '--all-targets', ...nativeFeatures, ...denyWarnings]),
    cargoForWasm('plain', 'clippy', ['--all-targets', ...denyWarnings]),
    cargoForWasm('plain', 'clippy', ['--lib', '--features=small', ...denyWarnings]),
    cargoForWasm('threads', 'clippy', ['--lib', ...denyWarnings]),
  ]);
});

/** Getting the package from a checkout. */

import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { root } from '../../pkg-config/shell.mjs';
import { scratchFolder } from '../support/data.mjs';
import { assertServesPage, pathOf, useInApp } from './support.mjs';

test('installing the last commit from a git URL works', {
  skip: !existsSync(join(root, '.git')) && 'this is no git checkout',
}, () => {
  // Sharing the checkout's target folder saves compiling the same sources again.
  const CARGO_TARGET_DIR = resolve(root, process.env.CARGO_TARGET_DIR ?? 'target');
  useInApp(`git+${pathToFileURL(root)}`, { CARGO_TARGET_DIR });
});

test('npm start serves the page on loopback, isolated', (t) =>
  assertServesPage(t, 'pkg-config/start.mjs', root, process.env));

test('npm start says plainly which tool is missing', () => {
  for (const [PATH, advice] of [
    [pathOf(), /C linker/],
    [pathOf('cc'), /rustup.*micromamba/],
  ]) {
    const env = { PATH, SHERWOOD_CACHE: scratchFolder() };
    const { status, stderr } = spawnSync(process.execPath, ['pkg-config/start.mjs'], {
      cwd: root,
      env,
      encoding: 'utf8',
    });
    assert.equal(status, 1);
    assert.match(stderr, advice);
    assert.doesNotMatch(stderr, /\n\s+at /);
  }
});

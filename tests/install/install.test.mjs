import assert from 'node:assert/strict';
import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { existsSync, readdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { cache, root, which } from '../../pkg-config/shell.mjs';
import { scratchFolder } from '../support/data.mjs';

const APP = `
  import { Model, openWorkspace, SherwoodError, type TreeNode } from 'sherwood-ml';
  using ws = await openWorkspace();
  const table = await ws.table(Array.from({ length: 200 }, (_, x) => ({ x, side: x < 100 ? 'low' : 'high' })));
  const model = await Model.load((await ws.train(table, { target: 'side', max_depth: 2 })).save());
  const root: TreeNode | undefined = model.tree(0).nodes[0];
  // @ts-expect-error
  const slip = await ws.train(table, { target: 'side', maxDepht: 2 }).catch((error) => error);
  console.log(ws.info.parallel, model.predictRow({ x: 3 }).label, root?.kind, slip instanceof SherwoodError);`;

const npm = (cwd, args, env) =>
  execFileSync('npm', args, {
    cwd,
    env: { ...process.env, ...env },
    encoding: 'utf8',
    stdio: 'pipe',
  });

/** Installs the package in a new app, compiles the app strictly, and runs it with nothing on PATH. */
function useInApp(from, env) {
  const cwd = scratchFolder();
  writeFileSync(join(cwd, 'package.json'), '{ "type": "module" }');
  writeFileSync(join(cwd, 'app.ts'), APP);
  npm(cwd, ['install', from], env);
  const tsc = [
    join(root, 'node_modules/typescript/bin/tsc'),
    '--strict',
    '--module',
    'nodenext',
    '--target',
    'es2022',
    'app.ts',
  ];
  const compiled = spawnSync(process.execPath, tsc, { cwd, encoding: 'utf8' });
  assert.equal(compiled.status, 0, compiled.stdout);
  const printed = execFileSync(process.execPath, ['app.js'], {
    cwd,
    env: { PATH: '' },
    encoding: 'utf8',
  });
  assert.equal(printed.trim(), 'threads low number true');
  return cwd;
}

/** Runs a script that serves the page, and checks what it serves. */
async function assertServesPage(t, script, cwd, env) {
  const server = spawn(process.execPath, [script], {
    cwd,
    env: { ...env, PORT: '0' },
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  t.after(() => server.kill());
  let url;
  for await (const line of createInterface({ input: server.stdout })) {
    url = line.match(/http:\/\/127\.0\.0\.1:\d+\//)?.[0];
    if (url) break;
  }
  const response = await fetch(url);
  assert.match(await response.text(), /<title>Sherwood/);
  assert.equal(response.headers.get('cross-origin-opener-policy'), 'same-origin');
  assert.equal(response.headers.get('cross-origin-embedder-policy'), 'require-corp');
  assert.equal((await fetch(`${url}..%2f..%2fpackage.json`)).status, 404);

  const files = (await (await fetch(`${url}offline.js`)).text()).match(/assets\/[^"]+/g);
  assert.ok(files.some((file) => file.endsWith('.wasm')));
  for (const file of files) assert.ok((await (await fetch(url + file)).blob()).size > 20, file);
}

/** A PATH with only these programs. */
function pathOf(...names) {
  const folder = scratchFolder();
  for (const name of names) symlinkSync(which(name), join(folder, name));
  return folder;
}

test('the packed tarball works outside the checkout and serves its page, with no Rust', async (t) => {
  const folder = scratchFolder();
  npm(root, ['pack', '--pack-destination', folder]);
  const app = useInApp(join(folder, readdirSync(folder)[0]), { PATH: pathOf('node', 'npm') });
  // This link is what `npx sherwood-ml` runs.
  await assertServesPage(t, 'node_modules/.bin/sherwood-ml', app, { PATH: '' });
});

test('installing the last commit from a git URL works', {
  skip: !existsSync(join(root, '.git')) && 'this is no git checkout',
}, () => {
  useInApp(`git+${pathToFileURL(root)}`, {
    CARGO_TARGET_DIR: join(cache, 'git-install-target'),
    // The other suites run the optimised build, which takes minutes longer.
    CARGO_PROFILE_RELEASE_OPT_LEVEL: '0',
    CARGO_PROFILE_RELEASE_LTO: 'off',
    CARGO_PROFILE_RELEASE_CODEGEN_UNITS: '16',
  });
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

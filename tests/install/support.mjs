/** Installing the package in an app, and running servers. */

import assert from 'node:assert/strict';
import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { cpSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { cached, root, which } from '../../pkg-config/shell.mjs';
import { scratchFolder } from '../support/data.mjs';

const APP = `
  import { Model, openWorkspace, SherwoodError, type TreeNode } from 'sherwood-ml';
  import { Bandit } from 'sherwood-ml/bandit';
  import { Model as SmallModel } from 'sherwood-ml/predict';
  const bandit = await Bandit.create();
  const offer: { id: string; price: number } = bandit.choose({ actions: [{ id: 'a', price: 1 }] }).action;
  const section: 'news' | 'sport' = bandit.choose({ actions: ['news', 'sport'] }).action;
  // @ts-expect-error
  const neverRun = () => bandit.choose({ actions: [{ id: offer.id, since: new Date() }] });
  // @ts-expect-error
  const norThis = () => bandit.choose({ context: { since: new Date() }, actions: [section] });
  await using ws = await openWorkspace();
  const table = await ws.table(Array.from({ length: 200 }, (_, x) => ({ x, side: x < 100 ? 'low' : 'high' })));
  const model = await Model.load((await ws.train(table, { target: 'side', max_depth: 2 })).save());
  await ws.predict(await SmallModel.load(model.save()), table);
  // @ts-expect-error
  const misspelt = () => ws.train(table, { target: 'side', objective: 'rank:ndgc' });
  const root: TreeNode | undefined = model.tree(0).nodes[0];
  // @ts-expect-error
  const slip = await ws.train(table, { target: 'side', maxDepht: 2 }).catch((error) => error);
  console.log(ws.info.parallel, model.predictRow({ x: 3 }).label, root?.kind, slip instanceof SherwoodError);`;

export const npm = (cwd, args, env) =>
  execFileSync('npm', args, {
    cwd,
    env: { ...process.env, ...env },
    encoding: 'utf8',
    stdio: 'pipe',
  });

/** Installs the package in a new app, compiles the app strictly, and runs it with nothing on PATH. */
export function useInApp(from, env) {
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

/** Runs a Node script until the test ends, and gives the address that it prints. */
export function startServer(t, args, cwd, env) {
  const server = spawn(process.execPath, args, { cwd, env, stdio: 'pipe' });
  t.after(() => server.kill());
  let printed = '';
  return new Promise((resolve, reject) => {
    const hear = (chunk) => {
      printed += chunk;
      const origin = stripVTControlCharacters(printed).match(/http:\/\/127\.0\.0\.1:\d+(?=\D)/);
      if (origin) resolve(`${origin[0]}/`);
    };
    server.stdout.on('data', hear);
    server.stderr.on('data', hear);
    server.on('close', () => reject(new Error(`The server ended: ${printed}`)));
  });
}

/** Runs a script that serves the page, and checks what it serves. */
export async function assertServesPage(t, script, cwd, env) {
  const url = await startServer(t, [script], cwd, { ...env, PORT: '0' });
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
export function pathOf(...names) {
  const folder = scratchFolder();
  for (const name of names) symlinkSync(which(name), join(folder, name));
  return folder;
}

/** The folder of the bundlers and checkers in tools/. They are large, so only these tests get them. */
export function installTools() {
  const pinned = join(root, 'tests/install/tools');
  const lock = readFileSync(join(pinned, 'package-lock.json'));
  const version = createHash('sha256').update(lock).digest('hex').slice(0, 12);
  return cached(`bundlers-${version}`, async (folder) => {
    cpSync(pinned, folder, { recursive: true });
    npm(folder, ['ci', '--ignore-scripts']);
  });
}

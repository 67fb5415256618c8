/** The packed tarball, as apps use it. The app in app/ has no configuration for any bundler. */

import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import {
  cpSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { createRequire } from 'node:module';
import { basename, join } from 'node:path';
import { after, describe, test } from 'node:test';
import { promisify } from 'node:util';
import { build as esbuild } from 'esbuild';
import { root } from '../../pkg-config/shell.mjs';
import { scratchFolder } from '../support/data.mjs';
import { launchBrowser, serve } from '../support/page.mjs';
import { assertServesPage, installTools, npm, pathOf, startServer, useInApp } from './support.mjs';

const packed = scratchFolder();
npm(root, ['pack', '--pack-destination', packed]);
const tarball = join(packed, readdirSync(packed)[0]);

// The app finds Next.js and React in the folder above it, since Turbopack follows no link outwards.
const tools = await installTools();
const app = mkdtempSync(join(tools, 'app-'));
process.on('exit', () => rmSync(app, { recursive: true, force: true }));
cpSync(join(root, 'tests/install/app'), app, { recursive: true });
writeFileSync(join(app, 'package.json'), '{ "type": "module" }');
npm(app, ['install', '--no-package-lock', tarball]);
const dist = join(app, 'node_modules/sherwood-ml/dist');

const browser = await launchBrowser();
after(() => browser.close());

const env = { ...process.env, NEXT_TELEMETRY_DISABLED: '1', NODE_TEST_CONTEXT: undefined };
const tool = (path) => join(tools, 'node_modules', path);
const VITE = join(root, 'node_modules/vite/bin/vite.js');

/** Runs a program in the app, and gives all that it printed. */
async function run(program, ...args) {
  const { stdout, stderr } = await promisify(execFile)(program, args, { cwd: app, env }).catch(
    (error) => assert.fail(error.message + error.stdout),
  );
  return stdout + stderr;
}

const node = (...args) => run(process.execPath, ...args);

const learned = (parallel) => ({
  parallel,
  rows: 200,
  labels: ['low', 'high'],
  favourite: 'sport',
});

async function host(t, folder, options) {
  const server = await serve(folder, options);
  t.after(server.close);
  return server.url;
}

function writePage(folder, script) {
  const html = `<!doctype html><title>App</title><script type="module" src="${script}"></script>`;
  writeFileSync(join(folder, 'index.html'), html);
}

/** What the app shows, and the names of the files that it asked for. */
async function visit(t, url) {
  const page = await browser.newPage();
  t.after(() => page.close());
  const files = [];
  page.on('request', (request) => files.push(basename(new URL(request.url()).pathname)));
  // Firefox also reports what a policy blocks as an error, even its own request for an icon.
  const crash = new Promise((_, reject) =>
    page.on('pageerror', (error) => /^Content-Security-Policy/.test(error.name) || reject(error)),
  );
  const shown = page.goto(url).then(() => page.locator('output').first().textContent());
  return { outcome: JSON.parse(await Promise.race([shown, crash])), files };
}

/** The app learns, from one wasm build and with no reader of a format that it does not use. */
async function assertWorks(t, url, parallel) {
  const { outcome, files } = await visit(t, url);
  assert.deepEqual(outcome, learned(parallel));
  assert.deepEqual(
    files.filter((name) => /\.wasm$|^(parquet|arrow|xlsx)/.test(name)).map(buildOf),
    // The bandit needs the extras.
    ['core', 'extras'].map((part) => `${parallel === 'threads' ? 'threads' : 'plain'}-${part}`),
  );
}

/** Which build a file is. webpack names files by their content alone. */
function buildOf(name) {
  const isSame = (build) =>
    readFileSync(join(app, 'dist', name)).equals(readFileSync(join(dist, build)));
  if (!/^[0-9a-f]+\.wasm$/.test(name)) return name.match(/^sherwood-([a-z]+-[a-z]+)/)?.[1] ?? name;
  const parts = ['plain-core', 'plain-extras', 'threads-core', 'threads-extras'];
  return parts.find((build) => isSame(`sherwood-${build}.wasm`));
}

async function assertWorksWithAndWithoutHeaders(t, folder) {
  await assertWorks(t, await host(t, folder, { isolate: true }), 'threads');
  await assertWorks(t, await host(t, folder, { isolate: false }), 'columns');
}

/** Runs the app's work in Node, after `setUp` has defined `sherwood`. */
async function workInNode(setUp, ...flags) {
  const script = `(async () => {
    ${setUp};
    const { work } = await import('./work.js');
    console.log(JSON.stringify(await work(sherwood)));
  })()`;
  return JSON.parse(await node(...flags, '-e', script));
}

const manual = readFileSync(join(root, 'docs/deployment.md'), 'utf8');
const examples = [...manual.matchAll(/^```\w+\n(.*?)^```/gms)].map(([, code]) => code);
const [COPY_FILES, CDN_PAGE, FROM_VENDOR, SCRIPTS_FROM_HOME, EDGE_WORKER, ...others] = examples;

test('every example in the manual is run here', () => assert.deepEqual(others, []));

/** An example from the manual, for a site that has no bundler to resolve the package's name. */
const importing = (entry, example) => example.replace("'sherwood-ml'", `'${entry}'`);

/** A site with no bundler, which imports the package from `entry` and then runs `setUp`. */
function plainSite(entry, { setUp = '', shown = 'work(sherwood)' } = {}) {
  const folder = scratchFolder();
  cpSync(join(app, 'work.js'), join(folder, 'work.js'));
  const script = `import * as sherwood from '${entry}';
    import { show, work } from './work.js';
    ${setUp};
    show(${shown});`;
  writeFileSync(join(folder, 'main.js'), script);
  writePage(folder, 'main.js');
  return folder;
}

const hostCdn = (t) =>
  host(t, dist, { isolate: false, headers: { 'Access-Control-Allow-Origin': '*' } });

const [OWN_POLICY, CDN_POLICY] = [...manual.matchAll(/^Content-Security-Policy: (.*)/gm)].map(
  ([, policy]) => policy,
);
const under = (policy, isolate) => ({ isolate, headers: { 'Content-Security-Policy': policy } });

test('it works outside the checkout and serves its page, with no Rust', async (t) => {
  const folder = useInApp(tarball, { PATH: pathOf('node', 'npm') });
  // This link is what `npx sherwood-ml` runs.
  await assertServesPage(t, 'node_modules/.bin/sherwood-ml', folder, { PATH: '' });
});

// Bundlers mostly use one core, so two tests run at once, the slowest first.
describe('in an app', { concurrency: 2 }, () => {
  test('webpack builds it', async (t) => {
    const script = `require('webpack')({ mode: 'production' }, (_, stats) =>
    console.log(JSON.stringify(stats.toJson({ all: false, errors: true, warnings: true }))))`;
    const { errors, warnings } = JSON.parse(await node('-e', script));
    // webpack remarks on any file of over 244 KB.
    const serious = warnings.filter(({ message }) => !/size limit|performance/.test(message));
    assert.deepEqual([...errors, ...serious], []);
    writePage(join(app, 'dist'), 'main.js');
    await assertWorksWithAndWithoutHeaders(t, join(app, 'dist'));
  });

  test('Next.js imports it on the server, and trains in a client component and in a route', async (t) => {
    const next = tool('next/dist/bin/next');
    assert.doesNotMatch(await node(next, 'build'), /warning/i);
    const url = await startServer(t, [next, 'start', '-H', '127.0.0.1', '-p', '0'], app, env);
    assert.match(await (await fetch(url)).text(), /<h1>Imported on the server/);
    await assertWorks(t, url, 'columns');
    assert.deepEqual(await (await fetch(`${url}api`)).json(), learned('threads'));
  });

  test('publint and Are the Types Wrong find nothing', async () => {
    assert.match(await node(tool('publint/src/cli.js'), 'run', tarball, '--strict'), /All good/);
    const attw = tool('@arethetypeswrong/cli/dist/index.js');
    assert.match(await node(attw, tarball, '--no-definitely-typed'), /No problems found/);
  });

  test('Jest and Vitest run it under jsdom, with no configuration', async () => {
    assert.match(await node(tool('jest/bin/jest.js'), 'jest.spec'), /Tests: +7 passed, 7 total/);
    const printed = await node(tool('vitest/vitest.mjs'), 'run', '--no-color', 'vitest.spec');
    assert.match(printed, /Tests +7 passed \(7\)/);
  });

  test('Vite builds the small entry points with only their own modules', async (t) => {
    const folder = join(app, 'small');
    mkdirSync(folder);
    const script = `import { Bandit } from 'sherwood-ml/bandit';
      import { Model } from 'sherwood-ml/predict';
      import { play, show } from '../work.js';
      show(Promise.all([play(Bandit), Model.load({ text: '{}' }).catch(({ code }) => code)]));`;
    writeFileSync(join(folder, 'main.js'), script);
    writePage(folder, './main.js');
    await node(VITE, 'build', 'small');
    const { outcome, files } = await visit(t, await host(t, join(folder, 'dist')));
    assert.deepEqual(outcome, ['sport', 'bad-model']);
    const modules = (names) => names.flatMap((it) => it.match(/^sherwood-[a-z]+/) ?? []).sort();
    for (const names of [files, readdirSync(join(folder, 'dist/assets'))])
      assert.deepEqual(modules(names), ['sherwood-bandit', 'sherwood-predict']);
  });

  test('Node imports it and requires it, and gets one copy', async () => {
    const both = `const sherwood = require('sherwood-ml');
    assert.equal(sherwood.SherwoodError, (await import('sherwood-ml')).SherwoodError)`;
    assert.deepEqual(
      await workInNode("const sherwood = await import('sherwood-ml')"),
      learned('threads'),
    );
    assert.deepEqual(await workInNode(both), learned('threads'));
  });

  test('a Node that cannot require a module gets CommonJS', async () => {
    assert.deepEqual(
      await workInNode(
        "const sherwood = require('sherwood-ml')",
        '--no-experimental-require-module',
      ),
      learned('threads'),
    );
  });

  test('a bundle for Node finds the files where locateFiles says', async () => {
    const outfile = join(scratchFolder(), 'bundle.cjs');
    const stdin = { contents: "export * from 'sherwood-ml'", resolveDir: app };
    await esbuild({ stdin, outfile, bundle: true, platform: 'node', logLevel: 'error' });
    for (const where of [
      "'node_modules/sherwood-ml/dist'",
      "url.pathToFileURL('node_modules/sherwood-ml/dist/')",
      "(file) => path.resolve('node_modules/sherwood-ml/dist', file)",
    ]) {
      const setUp = `const sherwood = require(${JSON.stringify(outfile)});
      sherwood.locateFiles(${where})`;
      assert.deepEqual(await workInNode(setUp), learned('threads'));
    }
  });

  test('locateFiles refuses what is no location, and a wrong one can be put right', async () => {
    const setUp = `const sherwood = await import('sherwood-ml');
    const { Bandit, locateFiles } = sherwood;
    for (const bad of [undefined, '', { wasm: 'x' }])
      assert.throws(() => locateFiles(bad), { code: 'bad-parameter' });
    locateFiles(() => 7);
    await assert.rejects(Bandit.create(), { code: 'bad-parameter', message: /threads-core.wasm/ });
    locateFiles('nowhere');
    await assert.rejects(Bandit.create(), { code: 'engine-failed', message: /nowhere.*locateFiles/ });
    locateFiles(() => undefined)`;
    assert.deepEqual(await workInNode(setUp), learned('threads'));
  });

  test("Vite's dev server runs it, in version 7 too", async (t) => {
    for (const vite of [VITE, tool('vite-7/bin/vite.js')]) {
      const args = [vite, '--host', '127.0.0.1', '--port', '0', '--force'];
      await assertWorks(t, await startServer(t, args, app, env), 'columns');
    }
  });

  test('Vite builds it', async (t) => {
    const warnings = await node(VITE, 'build', '--outDir', 'vite', '--logLevel', 'warn');
    // On a busy machine, Vite adds a table of where its time went.
    assert.equal(warnings.replace(/\[PLUGIN_TIMINGS\].*?Learn more at \S+\s*/s, ''), '');
    await assertWorksWithAndWithoutHeaders(t, join(app, 'vite'));
  });

  test("esbuild needs only the manual's one step", async (t) => {
    const outdir = join(app, 'out');
    await esbuild({
      entryPoints: [join(app, 'src/index.js')],
      outdir,
      bundle: true,
      format: 'esm',
    });
    await run('bash', '-c', COPY_FILES);
    writePage(outdir, 'index.js');
    await assertWorksWithAndWithoutHeaders(t, outdir);
  });

  test('a module script imports it from another origin', async (t) => {
    await assertWorksWithAndWithoutHeaders(t, plainSite(`${await hostCdn(t)}browser.js`));
  });

  test("the manual's page opens a workspace from another origin", async (t) => {
    const [site, page] = [scratchFolder(), await browser.newPage()];
    t.after(() => page.close());
    const html = CDN_PAGE.replace('https://cdn.example/sherwood-ml/dist/', await hostCdn(t));
    writeFileSync(join(site, 'index.html'), html);
    const logged = page.waitForEvent('console', (message) => message.type() === 'log');
    await page.goto(await host(t, site, { isolate: true }));
    assert.equal((await logged).text(), 'threads');
  });

  test('importing it in a page fetches nothing more and takes no lock', async (t) => {
    const site = plainSite(`${await hostCdn(t)}browser.js`, { shown: 'navigator.locks.query()' });
    const { outcome, files } = await visit(t, await host(t, site));
    assert.deepEqual(outcome, { held: [], pending: [] });
    assert.deepEqual(files.filter((name) => /\.(js|wasm)$/.test(name)).sort(), [
      'browser.js',
      'main.js',
      'work.js',
    ]);
  });

  test("it runs from another origin under the manual's policy for that", async (t) => {
    const cdn = await hostCdn(t);
    const policy = CDN_POLICY.replaceAll('https://cdn.example', cdn);
    await assertWorks(
      t,
      await host(t, plainSite(`${cdn}browser.js`), under(policy, true)),
      'threads',
    );
  });

  test('under a strict policy it runs from the folder that locateFiles names', async (t) => {
    const site = plainSite('./browser.js', { setUp: importing('./browser.js', FROM_VENDOR) });
    cpSync(join(dist, 'browser.js'), join(site, 'browser.js'));
    cpSync(dist, join(site, 'vendor/sherwood'), { recursive: true });
    await assertWorks(t, await host(t, site, under(OWN_POLICY, true)), 'threads');
    await assertWorks(t, await host(t, site, under(OWN_POLICY, false)), 'columns');

    const { outcome } = await visit(t, await host(t, site, under("default-src 'self'", false)));
    assert.equal(outcome.code, 'engine-failed');
    assert.match(outcome.message, /unsafe-eval|CSP/);
  });

  test('a policy that forbids blobs gives an error, until the scripts alone are moved home', async (t) => {
    const cdn = await hostCdn(t);
    const options = under(
      CDN_POLICY.replaceAll('https://cdn.example', cdn).replace('blob:', "'self'"),
      false,
    );
    const { outcome } = await visit(t, await host(t, plainSite(`${cdn}browser.js`), options));
    assert.equal(outcome.code, 'engine-failed');
    assert.match(outcome.message, /worker\.js.*headers forbid/);

    const entry = `${cdn}browser.js`;
    const site = plainSite(entry, { setUp: importing(entry, SCRIPTS_FROM_HOME) });
    mkdirSync(join(site, 'workers'));
    for (const file of ['worker.js', 'json.js'])
      cpSync(join(dist, file), join(site, 'workers', file));
    await assertWorks(t, await host(t, site, options), 'columns');
  });

  test("a bandit learns in Cloudflare's runtime, from a compiled module", async () => {
    writeFileSync(join(app, 'example.js'), EDGE_WORKER);
    await esbuild({
      entryPoints: [join(app, 'edge.js')],
      outdir: join(app, 'edge'),
      bundle: true,
      format: 'esm',
      conditions: ['workerd', 'worker'],
      loader: { '.wasm': 'copy' },
      assetNames: '[name]',
    });
    const printed = await run(
      createRequire(tool('workerd/'))('workerd').default,
      'test',
      'edge.capnp',
    );
    assert.match(printed, /"action":"(news|sport)".*The favourite is sport\./s);
  });
});

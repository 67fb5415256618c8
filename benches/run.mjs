/** `npm run bench [part...]`: Sherwood in Chromium and in Node, beside its native peers. */

import { cpSync, writeFileSync } from 'node:fs';
import { cpus } from 'node:os';
import { join } from 'node:path';
import { findChromium, launchBrowser } from '../pkg-config/browsers.mjs';
import { buildPackage } from '../pkg-config/bundle.mjs';
import { MIN_PYTHON, usePython } from '../pkg-config/python.mjs';
import { serve } from '../pkg-config/serve.mjs';
import { main, root, SetupError } from '../pkg-config/shell.mjs';
import { folder } from './performance/compare.mjs';

const PARTS = [
  'csv',
  'formats',
  'command',
  'trees',
  'tasks',
  'cold',
  'diamonds',
  'scaling',
  'columns',
  'shap',
  'sketch',
  'bandits',
  'policy',
  'cancel',
  'page',
  'size',
  'scores',
];

await main(async () => {
  const asked = process.argv.slice(2);
  if (!asked.every((part) => PARTS.includes(part))) throw new SetupError(`The parts are ${PARTS}.`);
  const python = await usePython();
  if (!python) throw new SetupError(`The benchmark needs Python ${MIN_PYTHON} or later on PATH.`);
  if (!findChromium()) throw new SetupError('The benchmark needs Chromium or Chrome on PATH.');
  await buildPackage();
  cpSync(join(root, 'dist'), join(folder, 'dist'), { recursive: true });
  cpSync(join(root, 'benches/performance/jobs.mjs'), join(folder, 'jobs.mjs'));
  writeFileSync(join(folder, 'index.html'), '<!doctype html><title>Benchmark</title>');
  const [server, browser] = [await serve(folder), await launchBrowser('chromium')];

  console.log(
    `${cpus()[0]?.model}, ${cpus().length} cores; Node ${process.version}, Chromium ${browser.version()}`,
  );
  // The parts import the package, which has only now been built.
  for (const part of asked.length > 0 ? asked : PARTS) {
    const script = part === 'scores' ? './scores.mjs' : `./performance/${part}.mjs`;
    await (await import(script)).run({ python, browser, url: server.url });
  }
  await Promise.all([browser.close(), server.close()]);
});

/** Runs tests/portable.rs as wasm, through `wasm-pack test`, in each browser that has a driver. */

import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { CHROMIUM_FLAGS, findChromium } from './browsers.mjs';
import { isCached, root, run, versions, which } from './shell.mjs';
import { findConda, useCondaPackages, useCrate } from './tools.mjs';
import { cargoEnvironment } from './wasm.mjs';

function useWasmPack() {
  const version = versions['wasm-pack'];
  const name = `conda-wasm-pack-${version}`;
  if (isCached(name) || findConda()) return useCondaPackages(name, [`wasm-pack=${version}`]);
  return useCrate('wasm-pack', version);
}

/** @returns {Promise<string[]>} the browsers that were left out */
export async function testWasm() {
  await useWasmPack();
  const browsers = [
    { name: 'Chromium', path: findChromium(), flag: '--chrome', driver: 'chromedriver' },
    { name: 'Firefox', path: which('firefox'), flag: '--firefox', driver: 'geckodriver' },
  ];
  const ready = browsers.filter(({ path, driver }) => path && which(driver));
  const flags = ready.flatMap(({ flag, driver }) => [flag, `--${driver}`, String(which(driver))]);

  // Chromium will not start as root with its sandbox on.
  const args = [...CHROMIUM_FLAGS, ...(process.getuid?.() === 0 ? ['--no-sandbox'] : [])];
  const settings = join(root, 'build/webdriver.json');
  writeFileSync(
    settings,
    JSON.stringify({ 'goog:chromeOptions': { binary: findChromium(), args } }),
  );
  const env = {
    ...cargoEnvironment('plain'),
    // These tests are small, and optimising would take minutes.
    CARGO_PROFILE_DEV_OPT_LEVEL: '0',
    CARGO_PROFILE_DEV_DEBUG: 'false',
    WASM_BINDGEN_TEST_WEBDRIVER_JSON: settings,
    WASM_BINDGEN_TEST_TIMEOUT: '120',
    ...(ready.length > 0 && { WASM_BINDGEN_USE_BROWSER: '1' }),
  };
  const where = ready.length > 0 ? ['--headless', ...flags] : ['--node'];
  const cargo = ['--locked', '--test', 'portable'];
  await run('wasm-pack', ['test', '--mode', 'no-install', ...where, '.', ...cargo], {
    env,
    isReport: true,
  });
  return browsers.filter((browser) => !ready.includes(browser)).map(({ name }) => name);
}

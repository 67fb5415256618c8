/** Finding the browsers that tests and benchmarks run in, and installing one where there is none. */

import { existsSync } from 'node:fs';
import { runPackage, versions, which } from './shell.mjs';
import { findConda, useCondaPackages } from './tools.mjs';

/** Tests talk only to loopback, so the browser has no call to look for updates. */
export const CHROMIUM_FLAGS = [
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-quic',
  '--disable-sync',
  '--no-first-run',
];

/** @returns {string | undefined} */
export function findChromium() {
  const names = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable'];
  return process.env.SHERWOOD_CHROMIUM ?? which(...names);
}

export function installFirefox() {
  const { firefox, geckodriver } = versions;
  return useCondaPackages(`firefox-${firefox}-${geckodriver}`, [
    `firefox=${firefox}`,
    `geckodriver=${geckodriver}`,
  ]);
}

/** Makes sure that `launchBrowser` has one to launch, here and in child processes. */
export async function useBrowser() {
  if (findChromium() || which('firefox')) return;
  if (findConda()) return installFirefox();
  const { chromium } = await import('playwright-core');
  if (!existsSync(chromium.executablePath()))
    await runPackage('playwright-core/cli.js', ['install', 'chromium']);
  process.env.SHERWOOD_CHROMIUM = chromium.executablePath();
}

/**
 * Chromium if there is one, and otherwise Firefox.
 * @param {'chromium' | 'firefox'} [name]
 * @returns {Promise<import('playwright-core').Browser>}
 */
export async function launchBrowser(name = findChromium() ? 'chromium' : 'firefox') {
  const { chromium, firefox } = await import('playwright-core');
  if (name === 'chromium')
    return chromium.launch({ executablePath: findChromium(), args: CHROMIUM_FLAGS });
  // This channel drives an ordinary Firefox, over WebDriver BiDi.
  return firefox.launch({ channel: 'moz-firefox', executablePath: which('firefox') });
}

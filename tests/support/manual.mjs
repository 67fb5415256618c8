/** Reading the manual's pages, and running programs as a user would. */

import { execFileSync } from 'node:child_process';
import {
  cpSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join, sep } from 'node:path';
import { after } from 'node:test';
import { root } from '../../pkg-config/shell.mjs';

/** The README and every page under `docs`, by their paths from the root. */
export const PAGES = [
  'README.md',
  ...readdirSync(join(root, 'docs'), { recursive: true })
    .filter((name) => name.endsWith('.md'))
    .map((name) => `docs/${name.replaceAll(sep, '/')}`)
    .sort(),
];

const scratch = mkdtempSync(join(tmpdir(), 'sherwood-manual-'));
after(() => rmSync(scratch, { recursive: true, force: true }));

/**
 * A folder with the package installed and the sample tables, in which programs may write files.
 * @returns {(code: string) => string} runs a module there, and gives what it printed
 */
export function newProject() {
  const cwd = mkdtempSync(join(scratch, 'project-'));
  mkdirSync(join(cwd, 'node_modules'));
  symlinkSync(root, join(cwd, 'node_modules/sherwood-ml'), 'junction');
  // The tutorial has its reader copy a sample. Other pages name one by its path in a checkout.
  for (const folder of ['.', 'www/samples'])
    cpSync(join(root, 'www/samples'), join(cwd, folder), { recursive: true });
  const env = { ...process.env, FORCE_COLOR: '0' };
  return (code) => {
    writeFileSync(join(cwd, 'program.mjs'), code);
    return execFileSync(process.execPath, ['program.mjs'], { cwd, env, encoding: 'utf8' });
  };
}

/** The first array of numbers in a program's output. */
export const firstList = (printed) => JSON.parse(printed.match(/\[.*?\]/s)[0]);

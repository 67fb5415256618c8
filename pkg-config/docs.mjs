/**
 * `npm run docs`: writes the API reference from the doc comments in the built declarations. With
 * `--check` it writes nothing, and fails if the committed pages differ from what it would write.
 */

import { createHash } from 'node:crypto';
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { cached, main, root, run, SetupError } from './shell.mjs';

const pinned = join(root, 'pkg-config/typedoc');
const committed = join(root, 'docs/reference/api');

/** Each entry point's declarations. What several of them export is described under the first. */
const ENTRY_POINTS = ['index', 'predict', 'bandit'];

const NOTICE = '<!-- Written by `npm run docs`. Edit the doc comments, and not this file. -->';

/**
 * TypeDoc needs the compiler's JavaScript API, which TypeScript 7 lacks, so it is installed apart
 * with a TypeScript of its own.
 * @returns {Promise<string>} the folder that has it, with its options and our plugin
 */
function useTypedoc() {
  const contents = JSON.stringify([...readFolder(pinned)]);
  const version = createHash('sha256').update(contents).digest('hex').slice(0, 12);
  return cached(`typedoc-${version}`, async (folder) => {
    cpSync(pinned, folder, { recursive: true });
    const args = ['ci', '--prefix', folder, '--ignore-scripts', '--no-dry-run'];
    const npm = process.env.npm_execpath;
    if (npm?.includes('npm-cli')) await run(process.execPath, [npm, ...args]);
    else await run('npm', args);
  });
}

/**
 * @param {string} folder
 * @returns {Map<string, string>} each file's text, by name
 */
function readFolder(folder) {
  const names = existsSync(folder) ? readdirSync(folder) : [];
  return new Map(names.map((name) => [name, readFileSync(join(folder, name), 'utf8')]));
}

/** @returns {Promise<Map<string, string>>} each page's text, by name */
async function generate() {
  const files = ENTRY_POINTS.map((name) => join(root, 'dist/types', `${name}.d.ts`)).filter(
    (file) => existsSync(file),
  );
  if (files.length === 0) throw new SetupError('dist/types is missing. Run `npm run build` first.');
  const scratch = mkdtempSync(join(tmpdir(), 'sherwood-docs-'));
  try {
    const [tsconfig, out] = [join(scratch, 'tsconfig.json'), join(scratch, 'out')];
    const compilerOptions = {
      target: 'es2022',
      lib: ['es2023', 'esnext.disposable', 'dom'],
      types: [],
      module: 'nodenext',
      strict: true,
      skipLibCheck: true,
    };
    writeFileSync(tsconfig, JSON.stringify({ compilerOptions, files }));
    const tools = await useTypedoc();
    const typedoc = join(tools, 'node_modules/typedoc/bin/typedoc');
    const options = ['--options', join(tools, 'typedoc.json'), '--tsconfig', tsconfig];
    await run(process.execPath, [typedoc, ...options, '--out', out, ...files]);
    return new Map([...readFolder(out)].map(([name, text]) => [name, `${NOTICE}\n\n${text}`]));
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

await main(async () => {
  const pages = await generate();
  if (process.argv.includes('--check')) {
    if (isDeepStrictEqual(pages, readFolder(committed))) return;
    throw new SetupError('docs/reference/api is stale. Run `npm run docs`, and commit the result.');
  }
  rmSync(committed, { recursive: true, force: true });
  mkdirSync(committed, { recursive: true });
  for (const [name, text] of pages) writeFileSync(join(committed, name), text);
});

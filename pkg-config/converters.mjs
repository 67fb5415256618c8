/** The scripts of the workers that convert other formats. */

import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { root, SetupError } from './shell.mjs';

export const CONVERTERS = ['json', 'parquet', 'arrow', 'xlsx'];

/**
 * Here the libraries trust a length in the file, so one damaged byte costs minutes or all memory.
 * Each entry is a file, a line of it, and a condition that is refused after that line.
 * @type {[RegExp, string, string][]}
 */
const BOUNDS = [
  [
    /flechette.src.util.read\.js$/,
    'const base = offset + readInt32(buf, offset);',
    'readInt32(buf, base) * stride > buf.length',
  ],
  [/hyparquet.src.encoding\.js$/, 'const count = header >>> 1', 'count > output.length + 2 ** 16'],
  [
    /hyparquet.src.encoding\.js$/,
    'const header = readVarInt(reader)',
    'header & 1 && header >>> 1 > output.length + 2 ** 16',
  ],
];

/** @type {import('esbuild').Plugin} */
export const bounds = {
  name: 'bounds',
  setup(build) {
    build.onLoad({ filter: /node_modules/ }, ({ path }) => {
      const own = BOUNDS.filter(([file]) => file.test(path));
      if (own.length === 0) return undefined;
      let contents = readFileSync(path, 'utf8');
      for (const [, line, condition] of own) {
        if (!contents.includes(line)) throw new SetupError(`${path} no longer has "${line}".`);
        const check = `if (${condition}) throw new Error('a length in it is impossible');`;
        contents = contents.replace(line, () => `${line}\n${check}`);
      }
      return { contents };
    });
  },
};

/**
 * The notices of the packages that a bundle's files come from.
 * @param {string[]} files
 */
export function notices(files) {
  const folders = files.flatMap(
    (file) => file.match(/.*node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? [],
  );
  const notice = (/** @type {string} */ folder) => {
    const read = (/** @type {string} */ name) => readFileSync(join(root, folder, name), 'utf8');
    const { name, version, license } = JSON.parse(read('package.json'));
    const texts = readdirSync(join(root, folder)).filter((name) => /^licen[cs]e/i.test(name));
    return `/*! ${[`${name} ${version}, ${license}`, ...texts.map(read)].join('\n\n')} */\n`;
  };
  return [...new Set(folders)].map(notice).join('');
}

/**
 * A worker that reads one format, with its libraries inside. It is fetched when first needed.
 * @param {string} name
 * @param {string} file
 * @param {import('esbuild').Plugin} redirects
 */
export async function buildConverter(name, file, redirects) {
  const { build } = await import('esbuild');
  const { outputFiles, metafile } = await build({
    absWorkingDir: root,
    entryPoints: [`src/js/formats/${name}.ts`],
    bundle: true,
    minify: true,
    format: 'esm',
    // The libraries' browser builds run in Node too, and their Node builds do not bundle.
    platform: 'browser',
    external: ['node:*'],
    target: 'es2022',
    plugins: [redirects, bounds],
    metafile: true,
    write: false,
  });
  const [{ inputs }] = Object.values(metafile.outputs);
  writeFileSync(file, notices(Object.keys(inputs)) + outputFiles[0].text);
}

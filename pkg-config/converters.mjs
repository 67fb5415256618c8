/** The scripts of the workers that convert other formats. */

import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { root, SetupError } from './shell.mjs';

export const CONVERTERS = ['json', 'parquet', 'arrow', 'xlsx'];

/**
 * Checks that are added to the libraries as they are bundled. Each library trusts a count in the
 * file, so one damaged byte can cost minutes or all memory. Neither has a hook where it reads the
 * count, and to find it beforehand we would have to parse the format ourselves. Remove an entry
 * when a release has the check: the tests of damaged files have a case for each.
 * @type {{ file: RegExp, after: string, refuse: string }[]}
 */
const BOUNDS = [
  // `readVector` in flechette's src/util/read.js makes an array of whatever length a FlatBuffers
  // vector claims. It should throw if the vector does not fit in the buffer.
  {
    file: /flechette.src.util.read\.js$/,
    after: 'const base = offset + readInt32(buf, offset);',
    refuse: 'readInt32(buf, base) * stride > buf.length',
  },
  // `readRleBitPackedHybrid` in hyparquet's src/encoding.js loops over the whole length that a run
  // claims. It should stop at the end of `output`. The slack allows for a padded last run.
  {
    file: /hyparquet.src.encoding\.js$/,
    after: 'const header = readVarInt(reader)',
    refuse: 'header >>> 1 > output.length + 2 ** 16',
  },
];

/** @type {import('esbuild').Plugin} */
const bounds = {
  name: 'bounds',
  setup(build) {
    build.onLoad({ filter: /node_modules/ }, ({ path }) => {
      const own = BOUNDS.filter(({ file }) => file.test(path));
      if (own.length === 0) return undefined;
      let contents = readFileSync(path, 'utf8');
      for (const { after, refuse } of own) {
        if (!contents.includes(after)) throw new SetupError(`${path} no longer has "${after}".`);
        const check = `if (${refuse}) throw new Error('a length in it is impossible');`;
        contents = contents.replace(after, () => `${after}\n${check}`);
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
 * @param {Record<string, string>} define
 */
export async function buildConverter(name, file, redirects, define) {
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
    define,
    metafile: true,
    write: false,
  });
  const [{ inputs }] = Object.values(metafile.outputs);
  writeFileSync(file, notices(Object.keys(inputs)) + outputFiles[0].text);
}

/**
 * `node benches/scores.mjs [simulated|real|ranges|time...]`: whether scores and ranges hold on new
 * data, and what they cost. It uses the package as it was last built.
 *
 * --count N       tables of each kind, splits of each real table, or timed repeats
 * --kind PATTERN  only the kinds or real tables whose names match
 * --rows N,N      sizes of simulated tables, in place of the usual ones
 * --against PATH  the `dist` folder of a build to compare with
 */

import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { parseArgs } from 'node:util';
import { openWorkspace } from 'sherwood-ml';
import { main, SetupError } from '../pkg-config/shell.mjs';
import { ranges } from './scores/ranges.mjs';
import { real } from './scores/real.mjs';
import { simulated } from './scores/simulated.mjs';
import { time } from './scores/time.mjs';

const PARTS = { simulated, real, ranges, time };
const TEXT = /** @type {const} */ ({ type: 'string' });

/** @param {string} text */
function parseCount(text) {
  if (!/^[1-9]\d*$/.test(text)) throw new SetupError(`"${text}" is not a whole number from 1 up.`);
  return Number(text);
}

/** @param {string} dist */
async function openBuild(dist) {
  const entry = resolve(dist, 'node.js');
  if (!existsSync(entry)) throw new SetupError(`There is no build in ${dist}.`);
  return (await import(pathToFileURL(entry).href)).openWorkspace();
}

/** @param {string[]} args */
async function runParts(args) {
  const options = { count: TEXT, kind: TEXT, rows: TEXT, against: TEXT };
  const { values, positionals } = parseArgs({ args, options, allowPositionals: true });
  const names = Object.keys(PARTS);
  if (!positionals.every((name) => names.includes(name))) {
    throw new SetupError(`The parts are ${names}.`);
  }
  const settings = {
    filter: new RegExp(values.kind ?? ''),
    count: values.count === undefined ? undefined : parseCount(values.count),
    sizes: values.rows?.split(',').map(parseCount),
    other: values.against === undefined ? undefined : await openBuild(values.against),
    ws: await openWorkspace(),
  };
  for (const name of positionals.length > 0 ? positionals : names) await PARTS[name](settings);
  await Promise.all([settings.ws.close(), settings.other?.close()]);
}

/** For `npm run bench scores`. */
export const run = () => runParts([]);

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  await main(() => runParts(process.argv.slice(2)));
}

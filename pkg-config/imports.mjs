/** Checks that the crate's top modules depend one way. Biome's `noImportCycles` checks the scripts. */

import { readdirSync, readFileSync } from 'node:fs';
import { join, sep } from 'node:path';
import { root, SetupError } from './shell.mjs';

/**
 * Throws if a top module uses one that lib.rs lists after it.
 * @param {string} source the folder of lib.rs
 */
export function checkModuleOrder(source = join(root, 'src')) {
  // A doc comment may link to any module.
  const read = (/** @type {string} */ file) =>
    readFileSync(join(source, file), 'utf8').replace(/^\s*\/\/.*/gm, '');
  const order = [...read('lib.rs').matchAll(/\bmod (\w+);/g)].map(([, name]) => name);
  const faults = [];
  for (const file of readdirSync(source, { recursive: true, encoding: 'utf8' })) {
    const path = file.replace(/(\Wmod)?\.rs$/, '').split(sep);
    if (!file.endsWith('.rs') || !order.includes(path[0])) continue;
    const later = order.slice(order.indexOf(path[0]) + 1);
    for (const name of new Set(rootNames(read(file), path.length))) {
      if (later.includes(name)) faults.push(`${file} uses crate::${name}`);
    }
  }
  if (faults.length === 0) return;
  throw new SetupError(
    `A module may use only those listed before it in src/lib.rs, but:\n  ${faults.join('\n  ')}`,
  );
}

/**
 * The first name of each path that starts at the crate's root.
 * @param {string} code
 * @param {number} depth how many `super`s lead from this module to the root
 */
function rootNames(code, depth) {
  const start = new RegExp(`\\b(?:crate::|(?:super::){${depth},})(\\w+|\\{[^;]*\\}(?=;))`, 'g');
  return [...code.matchAll(start)].flatMap(([, rest]) => {
    let list = rest.replace(/^\{|\}$/g, '');
    while (/\{[^{}]*\}/.test(list)) list = list.replace(/\{[^{}]*\}/g, '');
    return list.split(',').map((item) => item.trim().split(/::|\s/)[0]);
  });
}

/**
 * From the crate's unoptimised bitcode to wasm modules. Cargo has one level of optimisation for a
 * whole crate, so we run LLVM's own tools, which come with Rust, and mark cold functions for size.
 * The linker then tells which functions a set of exports needs.
 */

import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { isCold } from './modules.mjs';
import { ask, run } from './shell.mjs';

/** @param {string} name */
function tool(name) {
  return join(dirname(ask('rustc', ['--print', 'target-libdir']) ?? ''), 'bin', name);
}

/**
 * @param {string} name
 * @param {string[]} args
 * @returns {string[]} the lines that the tool prints
 */
function linesOf(name, args) {
  return execFileSync(tool(name), args, { maxBuffer: 2 ** 29, stdio: ['ignore', 'pipe', 'ignore'] })
    .toString()
    .split(/\r?\n/);
}

/**
 * @param {string} bitcode
 * @param {string} object
 */
export async function optimise(bitcode, object) {
  const [symbols, names] = [[], ['--demangle']].map((flags) =>
    linesOf('llvm-nm', [bitcode, '--defined-only', '--no-sort', ...flags])
      .filter((line) => /^\S+ [tTW] /.test(line))
      .map((line) => line.replace(/^\S+ . /, '')),
  );
  // A name that is not mangled is an export, which only converts its arguments.
  const cold = symbols.filter((symbol, at) => symbol === names[at] || isCold(names[at]));
  writeFileSync(`${object}.csv`, cold.map((it) => `${it},minsize\n${it},optsize\n`).join(''));
  const passes = ['-passes=forceattrs,default<O3>,mergefunc', `-forceattrs-csv-path=${object}.csv`];
  await run(tool('opt'), [bitcode, ...passes, '-o', `${object}.bc`]);
  const sections = ['-function-sections', '-data-sections'];
  await run(tool('llc'), [`${object}.bc`, '-O3', '-filetype=obj', ...sections, '-o', object]);
}

/**
 * wasm-bindgen's symbols, less the exports whose names `wanted` does not match.
 * @param {string[]} inputs
 * @param {RegExp} wanted
 */
function exportsOf(inputs, wanted) {
  const symbols = new Set(linesOf('llvm-nm', [...inputs, '--defined-only', '--extern-only', '-j']));
  const nameOf = (/** @type {string} */ symbol) =>
    symbol.match(/^(?:__wbindgen_describe_)?([a-z]\w*)_[0-9a-f]{16}$/)?.[1];
  const names = [...symbols].map(nameOf).filter((name) => name && wanted.test(name));
  return [...symbols].filter((symbol) => {
    const freed = symbol.match(/^__wbg_(\w+)_free_[0-9a-f]{16}$/)?.[1];
    if (freed) return names.some((name) => name?.startsWith(`${freed}_`));
    if (nameOf(symbol)) return names.includes(nameOf(symbol));
    return /^__(wb|externref_|abort_|instance_)/.test(symbol);
  });
}

/**
 * @param {string[]} inputs the crate's object, and the library with its dependencies
 * @param {RegExp} wanted matches the exports to keep
 * @param {string[]} args
 * @param {string} output
 * @returns {Set<string>} the pieces that those exports do not need, as `object:(section)`
 */
export function link(inputs, wanted, args, output) {
  // There are more of them than a command line holds.
  const exports = [...exportsOf(inputs, wanted), '__heap_base', '__data_end'];
  writeFileSync(`${output}.exports`, exports.map((name) => `--export=${name}\n`).join(''));
  const removed = linesOf('rust-lld', [
    // As rustc links a wasm library, but with the constants below 1 MiB, where addresses are shorter.
    ...['-flavor', 'wasm', '-z', 'stack-size=851968', '--stack-first', '--allow-undefined'],
    ...['--no-entry', '--no-demangle', '--gc-sections', '-O2', ...args],
    ...[
      `@${output}.exports`,
      ...inputs,
      '--print-gc-sections',
      `--Map=${output}.map`,
      '-o',
      output,
    ],
  ]);
  return new Set(removed.flatMap((line) => line.match(/^removing unused section (.*)/)?.[1] ?? []));
}

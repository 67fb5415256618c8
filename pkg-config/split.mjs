/**
 * `node split.mjs FOLDER FEATURES`: optimises the folder's `sherwood_bg.wasm` into `whole.wasm`. If
 * `cold.json` lists the functions and constants that only rare jobs need, it also cuts the module in
 * two. `core.wasm` lacks those. `extras.wasm` has only those, and imports the rest, the memory,
 * the tables and the globals from a running core. Binaryen's npm package lacks its `wasm-split`.
 */

import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import binaryen from 'binaryen';
import { takeConstants } from './constants.mjs';
import { coreExports } from './modules.mjs';
import { nameInOrder } from './ordering.mjs';

/** @typedef {binaryen.Module} Module */

const [folder = '', features = ''] = process.argv.slice(2);
const CORE_EXPORTS = coreExports(features.includes('Atomics'));

/** @param {Uint8Array} bytes */
function read(bytes) {
  const wanted = features.split(',').map((name) => binaryen.Features[name]);
  const module = binaryen.readBinary(bytes);
  module.setFeatures(wanted.reduce((all, one) => all | one));
  return module;
}

/**
 * @param {Module} module
 * @param {string} file
 */
function emit(module, file) {
  const keepsNames = process.env.SHERWOOD_KEEP_NAMES !== undefined;
  binaryen.setDebugInfo(keepsNames);
  module.runPasses(['strip-producers', 'strip-target-features', 'reorder-functions-by-name']);
  // Where there is a core, hardly anyone downloads the whole.
  const isDownloaded = file !== 'whole.wasm' || cold.size === 0;
  const imports = functionsOf(module).filter((it) => it.module).length;
  const ordered =
    isDownloaded && !keepsNames ? read(nameInOrder(module.emitBinary(), imports)) : module;
  ordered.runPasses(['reorder-functions-by-name']);
  if (!ordered.validate()) throw new Error(`${file} is not valid.`);
  return ordered.emitBinary();
}

/**
 * @template T
 * @param {number} count
 * @param {(index: number) => T} get
 */
const list = (count, get) => Array.from({ length: count }, (_, index) => get(index));
/** @param {Module} it */
const functionsOf = (it) =>
  list(it.getNumFunctions(), (at) => binaryen.getFunctionInfo(it.getFunctionByIndex(at)));
/** @param {Module} it */
const exportsOf = (it) =>
  list(it.getNumExports(), (at) => binaryen.getExportInfo(it.getExportByIndex(at)));
/** @param {Module} it */
const globalsOf = (it) =>
  list(it.getNumGlobals(), (at) => binaryen.getGlobalInfo(it.getGlobalByIndex(at)));
/** @param {Module} it */
const tablesOf = (it) =>
  list(it.getNumTables(), (at) => binaryen.getTableInfo(it.getTableByIndex(at)));
/** @param {Module} it the linker lists every function whose address is taken in one segment */
const pointersOf = (it) => binaryen.getElementSegmentInfo(it.getElementSegmentByIndex(0));

/**
 * Leaves only the function pointers that `isKept` accepts, each in its own slot.
 * @param {Module} module
 * @param {(slot: number) => boolean} isKept
 */
function keepPointers(module, isKept) {
  const { name, table, offset, data } = pointersOf(module);
  const first = binaryen.getExpressionInfo(offset).value;
  module.removeElementSegment(name);
  for (let start = 0, end = 1; start < data.length; start = end++) {
    while (end < data.length && isKept(end) === isKept(start)) end++;
    if (!isKept(start)) continue;
    module.addActiveElementSegment(
      table,
      `${start}`,
      data.slice(start, end),
      module.i32.const(first + start),
    );
  }
}

/** @param {string} name */
function isCoreExport(name) {
  const freed = name.match(/^__wbg_(\w+)_free$/)?.[1];
  return freed
    ? CORE_EXPORTS.test(`${freed}_free`)
    : /^(__|memory$)/.test(name) || CORE_EXPORTS.test(name);
}

/**
 * @param {Uint8Array} whole with its functions' names
 * @param {boolean[]} isColdSlot
 */
function split(whole, isColdSlot) {
  const [core, extras] = [read(whole), read(whole)];
  for (const { name } of exportsOf(core)) (isCoreExport(name) ? extras : core).removeExport(name);
  keepPointers(core, (slot) => !isColdSlot[slot]);

  // The names of what they share are short, as the core has an export for each.
  let shared = 0;
  for (const { name, type, mutable } of globalsOf(core)) {
    core.addGlobalExport(name, `${++shared}`);
    extras.removeGlobal(name);
    extras.addGlobalImport(name, 'core', `${shared}`, type, mutable);
  }
  for (const { name } of tablesOf(core)) {
    core.addTableExport(name, `${++shared}`);
    extras.addTableImport(name, 'core', `${shared}`);
  }
  core.runPasses(['remove-unused-module-elements']);
  const inCore = functionsOf(core).filter((it) => !it.module);
  extras.setStart(0);
  for (const { name, params, results } of inCore) {
    extras.removeFunction(name);
    extras.addFunctionImport(name, 'core', name, params, results);
  }
  keepPointers(extras, (slot) => isColdSlot[slot]);
  extras.runPasses(['remove-unused-module-elements']);
  for (const { name, params, results } of functionsOf(extras).filter(
    (it) => it.module === 'core',
  )) {
    core.addFunctionExport(name, `${++shared}`);
    extras.addFunctionImport(name, 'core', `${shared}`, params, results);
  }
  const { initial, max = 65_536, shared: isShared } = extras.getMemoryInfo();
  core.optimize();
  const coreBytes = emit(core, 'core.wasm');
  const segments = takeConstants(coreBytes, constants).map(({ address, bytes }) => ({
    offset: extras.i32.const(address),
    data: bytes,
  }));
  extras.setMemory(initial, isShared ? max : -1, null, segments, isShared, false, MEMORY);
  extras.addMemoryImport(MEMORY, 'core', 'memory', isShared);
  writeFileSync(join(folder, 'core.wasm'), coreBytes);
  writeFileSync(join(folder, 'extras.wasm'), emit(extras, 'extras.wasm'));
}

binaryen.setDebugInfo(true);
const module = read(readFileSync(join(folder, 'sherwood_bg.wasm')));
const coldFile = join(folder, 'cold.json');
const { functions, constants } = existsSync(coldFile)
  ? JSON.parse(readFileSync(coldFile, 'utf8'))
  : {};
const cold = new Set(functions);
// Optimising merges equal functions, but leaves the slots as they are.
const isColdSlot = pointersOf(module).data.map((name) => cold.has(name));
const MEMORY = exportsOf(module).find(({ name }) => name === 'memory')?.value;

// On code that LLVM has compiled for speed, the higher levels take minutes and gain little.
binaryen.setOptimizeLevel(2);
binaryen.setShrinkLevel(cold.size > 0 ? 0 : 2);
// The lowest addresses are the far end of the stack, so small offsets may move into the loads.
binaryen.setLowMemoryUnused(true);
// LLVM has inlined what pays. More only hides from gzip that functions are alike.
binaryen.setOneCallerInlineMaxSize(0);
module.optimize();
// Going over a module again saves half a percent. Of a large one, only the core is worth the time.
if (cold.size > 0) split(module.emitBinary(), isColdSlot);
else for (let pass = 0; pass < 2; pass++) module.optimize();
writeFileSync(join(folder, 'whole.wasm'), emit(module, 'whole.wasm'));

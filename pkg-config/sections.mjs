/** Reading the sections of a wasm module that Binaryen gives no access to. */

const [CODE_SECTION, DATA_SECTION] = [10, 11];

/**
 * @template Entry
 * @param {Uint8Array} module
 * @param {number} section
 * @param {(readNumber: () => number, readSized: () => Uint8Array) => Entry} readEntry
 */
function entriesOf(module, section, readEntry) {
  let at = 8;
  const readNumber = () => {
    let [number, shift] = [0, 0];
    for (let more = true; more; shift += 7) {
      number |= (module[at] & 127) << shift;
      more = module[at++] >= 128;
    }
    return number;
  };
  const readSized = () => {
    const size = readNumber();
    at += size;
    return module.subarray(at - size, at);
  };
  while (module[at++] !== section) readSized();
  readNumber();
  return Array.from({ length: readNumber() }, () => readEntry(readNumber, readSized));
}

/** @param {Uint8Array} module */
export function bodiesOf(module) {
  return entriesOf(module, CODE_SECTION, (_, readSized) => readSized());
}

/**
 * Each one's bytes are a view of the module's. A passive one has no address.
 * @param {Uint8Array} module
 */
export function dataSegmentsOf(module) {
  return entriesOf(module, DATA_SECTION, (readNumber, readSized) => {
    const isPassive = readNumber() === 1;
    // An address stands between `i32.const` and `end`.
    const [, address] = isPassive ? [] : [readNumber(), readNumber(), readNumber()];
    return { address, bytes: readSized() };
  });
}

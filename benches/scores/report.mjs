/** What the parts share: their settings, and Markdown tables with blanks for missing figures. */

/**
 * @typedef {object} Settings
 * @property {import('sherwood-ml').Workspace} ws
 * @property {import('sherwood-ml').Workspace} [other] a workspace of the build to compare with
 * @property {RegExp} filter which kinds or real tables to run
 * @property {number} [count] tables of each kind, splits of each real table, or timed repeats
 * @property {number[]} [sizes] numbers of simulated rows, in place of the usual ones
 */

/** NaN for no numbers, or if one is missing. @param {(number | boolean | undefined)[]} values */
export const mean = (values) =>
  values.reduce((/** @type {number} */ sum, value) => sum + Number(value), 0) / values.length;
/** @param {number[]} ratios */
export const geometricMean = (ratios) => Math.exp(mean(ratios.map(Math.log)));
/** @param {number} count */
export const seedsUpTo = (count) => Array.from({ length: count }, (_, index) => index + 1);

/** @param {(value: number) => string} format */
const orBlank = (format) => (/** @type {number} */ value) =>
  Number.isNaN(value) ? '' : format(value);
export const percent = orBlank((share) => `${Number((100 * share).toFixed(1))}%`);
export const figure = orBlank((value) =>
  value.toLocaleString('en', { maximumSignificantDigits: 3 }),
);
export const ratio = orBlank((value) => value.toFixed(3));
export const whole = orBlank((value) => value.toLocaleString('en'));

/** @param {(string | number)[]} cells */
export const printRow = (cells) => console.log(`| ${cells.join(' | ')} |`);

/**
 * @param {string} caption
 * @param {string[]} head
 */
export function printHead(caption, head) {
  console.log(`\n${caption}\n`);
  printRow(head);
  printRow(head.map(() => '---'));
}

/** @param {import('sherwood-ml').Split | undefined} split */
export function describeSplit(split) {
  if (!split) return '';
  const parts = split.groups.map((name) => `group \`${name}\``);
  if (split.time) parts.unshift(`time \`${split.time}\``);
  return parts.join(', ') || split.kind;
}

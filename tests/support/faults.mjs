/** Ways in which next month's file goes wrong. Each gives the damaged rows and the columns at fault. */

/** @typedef {Record<string, string | number | null>} Row */
/** @typedef {import('./random.mjs').Random} Random */
/** @typedef {readonly import('sherwood-ml').ModelColumn[]} Columns */

/** Grams, cents, their inverses, pounds, centimetres and kilometres. */
const FACTORS = [1000, 100, 0.001, 0.01, 2.2046, 2.54, 1.6093];

/** @type {<Item>(items: Item[], random: Random) => Item} */
const pick = (items, random) => items[random.below(items.length)];

/** @type {(rows: Row[], name: string, of: (cell: any) => any) => Row[]} */
const mapped = (rows, name, of) =>
  rows.map((row) => ({ ...row, [name]: row[name] === null ? null : of(row[name]) }));

/** @type {(columns: Columns, type: string) => string[]} */
const namesOf = (columns, type) => columns.flatMap((it) => (it.type === type ? it.name : []));

/**
 * Nothing, for a table with no column that the fault could befall.
 * @type {Record<string, (rows: Row[], columns: Columns, random: Random) => [Row[], string[]] | undefined>}
 */
export const FAULTS = {
  emptied(rows, columns, random) {
    const { name } = pick([...columns], random);
    return [mapped(rows, name, () => null), [name]];
  },
  units(rows, columns, random) {
    // A flag has no unit.
    const hasUnit = (/** @type {string} */ name) =>
      rows.some((row) => Number(row[name]) % 1 || Number(row[name]) > 1);
    const [name, factor] = [
      pick(namesOf(columns, 'number').filter(hasUnit), random),
      pick(FACTORS, random),
    ];
    return name ? [mapped(rows, name, (cell) => cell * factor), [name]] : undefined;
  },
  swapped(rows, columns, random) {
    const [a, b] = random.shuffled(columns.map(({ name }) => name));
    return [rows.map((row) => ({ ...row, [a]: row[b], [b]: row[a] })), [a, b]];
  },
  renamed(rows, columns, random) {
    const name = pick(namesOf(columns, 'category'), random);
    return name ? [mapped(rows, name, (cell) => `new ${cell}`), [name]] : undefined;
  },
};

/** Generated code's copy of `table/rows.ts`. `isClose` counts slips, and a swap of two letters as one. */

export const ROWS = String.raw`
const isClose = (...names) => {
  const [a, b] = names.map((it) => it.toLowerCase().match(/[\p{Alpha}\p{N}]/gu)?.slice(0, 64) ?? []);
  const costs = [];
  for (let i = 0; i <= a.length; i++) {
    costs[i] = [];
    for (let j = 0; j <= b.length; j++) {
      const swap = i > 1 && j > 1 && a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1] ? costs[i - 2][j - 2] : i + j;
      costs[i][j] = i && j ? 1 + Math.min(costs[i - 1][j], costs[i][j - 1], costs[i - 1][j - 1] - (a[i - 1] === b[j - 1]), swap) : i + j;
    }
  }
  return costs[a.length][b.length] <= Math.max(1, a.length / 3);
};

const cellsOf = (row, names, target) => {
  if (kindOf(row) !== 'Object') throw Object.assign(new TypeError('A row is an object of cells by column name.'), { code: 'bad-parameter' });
  const cells = names.map((name) => plainCell(own(row, name), name));
  const absent = names.filter((name) => !(name in row));
  const digits = (name) => name.replace(/\D/g, '');
  for (const key of absent.length ? Object.keys(row) : []) {
    if (key === target || names.includes(key)) continue;
    const isSlip = (name) =>
      (!key && /^f\d+(_\d+)?$/.test(name)) ||
      ((name.toLowerCase() === key.toLowerCase() || (name[3] && digits(name) === digits(key))) && isClose(key, name));
    const name = absent.find(isSlip) ?? absent[names.length - 1];
    if (name !== undefined) refuse('missing-column', name, 'is not in the row, which has "' + key + '"');
  }
  return cells;
};
`;

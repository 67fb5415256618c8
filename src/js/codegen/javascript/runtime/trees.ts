/** Generated code that walks the trees that `model.ts` lays out. */

export const TREES = `
const sumOf = (start, trees, features, round = fround) => {
  let sum = start;
  for (const tree of trees) {
    let at = 0;
    while (tree[at] >= 0) {
      const flags = tree[at], value = features[flags >> 2], test = tree[at + 1];
      const isLeft = Number.isNaN(value) ? flags & 1 : flags & 2 ? !rightCodes[test].has(Math.floor(value)) : value < test;
      at = isLeft ? at + 3 : tree[at + 2];
    }
    sum = round(sum + tree[at + 1]);
  }
  return fround(sum);
};

const finite = (value) => (Number.isFinite(fround(value)) ? fround(value) : NaN);

const softmax = (margins) => {
  const max = Math.max(...margins), values = margins.map((it) => Math.exp(it - max));
  const sum = values.reduce((sum, it) => sum + it);
  return values.map((it) => fround(it / sum));
};
`;

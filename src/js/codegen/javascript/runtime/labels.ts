/** Generated code's copy of `features/level_index.rs`. Levels that share a key match by neither. */

export const LABELS = String.raw`
const labelReader = (column) => {
  const { categories, caseSensitive, unseenCode = NaN } = column, isMarker = markerTest(column);
  const index = (keyOf) => {
    const codes = new Map();
    categories.map((it) => keyOf(it)).forEach((key, code) => codes.set(key, codes.has(key) ? undefined : code));
    codes.delete(NaN);
    return (text) => codes.get(keyOf(text));
  };
  const [exactly, withCase, byKey, byNumber] =
    [String, (it) => labelKey(it, true), (it) => labelKey(it, caseSensitive), readNumber].map(index);
  const truths = new Map(column.truths);
  return (cell) => {
    if (!cell.trim && isMarker(cell)) return NaN;
    const text = textOf(cell === 0 ? 0 : cell);
    let code = exactly(text) ?? exactly(trim(text));
    if (code >= 0 || !text || isMarker(text)) return code ?? NaN;
    const bare = trim(text).replace(/\.00?$/, '');
    code = withCase(text) ?? byKey(text) ?? (textOf(Number(bare)) === bare ? byNumber(bare) : undefined);
    code ??= truths.get(trim(text).toLowerCase());
    if (code >= 0 && (!isMissing(text) || isMissing(categories[code]))) return code;
    return isMissing(text) || column.open ? NaN : unseenCode;
  };
};
`;

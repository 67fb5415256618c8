/** What a policy's generated function needs besides a model's readers of cells. */

export const FOLD = String.raw`
const fold = (text) => (/^\s*(true|false|yes|no)\s*$/i.test(text) ? text.toLowerCase() : text).trim();
`;

/** A copy of `policy/model/labels.rs`. */
export const FOR_ROWS = `
const nested = (from, column) => {
  if (Array.isArray(from)) return from.includes(column);
  if (typeof from !== 'object' || from === null) return undefined;
  const dot = column.indexOf('.');
  if (own(from, column) !== undefined || dot < 0) return own(from, column);
  return nested(own(from, column.slice(0, dot)), column.slice(dot + 1));
};

const cellAt = (name) => plainCell(nested(row, name), name);

const numberAt = (column) => {
  const cell = nested(row, column.name);
  return numberReader(column)(typeof cell === 'boolean' ? +cell : cellAt(column.name));
};

const isGap = (column) => markerTest(column)(cellAt(column.name)) || isMissing(textOf(cellAt(column.name)));

const isLabel = (cell, label) => {
  const text = fold(textOf(cell));
  const digit = label === 'true' ? '1' : label === 'false' ? '0' : label;
  return !Number.isNaN(cell) && (text === label || whole(text) === digit || cell === readNumber(label));
};

const isLike = (cell, label) => {
  const [text, wanted] = [textOf(cell), label].map((it) => labelKey(it).replace(/^(true|yes)$/, '1').replace(/^(false|no)$/, '0'));
  return !Number.isNaN(cell) && (!isMissing(textOf(cell)) || isMissing(label)) && (text === wanted || cell === readNumber(label));
};
`;

/** The features that a bandit finds in a context. */
export const FOR_EVENTS = String.raw`
const features = (value, space = '', key = '') => {
  if (value == null) return [];
  const escape = (name) => name.replace(/^_/, '._');
  if (Array.isArray(value) || ArrayBuffer.isView(value)) {
    return Array.from(value).flatMap((item, at) => {
      if (typeof item === 'string') return features(true, key, escape(item));
      return typeof item === 'number' ? features(item, key, '[' + at + ']') : features(item, space, key);
    });
  }
  if (typeof value === 'object') {
    return Object.entries(value).flatMap(([name, member]) => features(member, key, escape(name)));
  }
  if (key === '._text' && typeof value === 'string') {
    const words = value.match(/[^ \t]+/g) ?? [];
    const each = words.flatMap((word) => features(true, space, word.replace(/[:|]/g, '_')));
    return [...each, ...features(true, space, key + '=' + value)];
  }
  const name = ['', 'U', 'A'].includes(space) ? key : space + '.' + key;
  const isQuantity = typeof value === 'boolean' || (typeof value === 'number' && key !== 'id');
  if (isQuantity && !Number.isFinite(Number(value))) throw new TypeError(name + ' is not finite.');
  const [, column = name, level] = /^([^=^]+)[=^](.*)$/s.exec(isQuantity ? name : name + '=' + value) ?? [];
  return [{ column, level, value: isQuantity ? fround(value) : 1 }];
};

const found = features(row);

const named = (column) => found.filter((feature) => feature.column === column);

const spellings = (text) =>
  [text, text === '1' ? 'true' : text === '0' ? 'false' : text.replace(/[ \t:|]/g, '_')];

const amount = (column, wanted) =>
  named(column).reduce((sum, { level, value }) => {
    if (wanted !== undefined) return level !== undefined && spellings(level).includes(wanted) ? sum + value : sum;
    const isNumber = /^\s*[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?\s*$/i.test(level);
    return fround(sum + (level === undefined ? value : isNumber ? Number(level) : 0));
  }, 0);

const hasLabel = (column, label) =>
  named(column).some(({ level, value }) =>
    level === undefined && value === fround(label || NaN)
      ? true
      : (level === undefined || value !== 0) &&
        spellings(level ?? String(value)).some((text) => fold(text) === label));
`;

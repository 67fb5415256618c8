/** Generated code's copy of `infer/number.rs` and `column/notation.rs`. NaN is no number. */

export const NUMBERS = String.raw`
const numberUnder = (text, mark) => {
  const split = (text) => /^([+-]?)(.*)/s.exec(text.replace(/^\((.*)\)$|^−/s, '-$1')).slice(1);
  const narrow = trim(text).replace(/[！-～]/g, (part) => part.normalize('NFKD'));
  let [sign, body] = split(narrow.replace(/[€£¥￥₹₩₽₺₪₫₱]/g, '$'));
  const [, after, before, unit] = /^\$\p{White_Space}*(.*)|^(.*?)\p{White_Space}*([$%])$/su.exec(body) ?? [];
  body = after ?? before ?? body;
  if (after && !sign) [sign, body] = split(body);
  if (mark === ',') body = body.replace(/[.,]/g, (it) => (it === '.' ? ',' : '.'));
  else body = body.replace(/^[1-9]\d?(,\d\d)+,\d{3}(?![^.e])/i, (it) => it.replace(/,/g, ''));
  if (!/^(?=.)(\d*|[1-9]\d{0,2}([, \xa0\u202f\u2009'’])(\d{3}\2)*\d{3})(\.\d*)?(e[+-]?\d+)?$/i.test(body)) return NaN;
  const number = Number(sign + body.replace(/[^\w.+-]/g, ''));
  return !Number.isFinite(number) ? NaN : unit === '%' ? Number(textOf(number) + 'e-2') : number;
};

const readNumber = (text, decimal) => {
  const point = numberUnder(text, '.'), comma = numberUnder(text, ',');
  if (Number.isNaN(point) || Number.isNaN(comma)) return Number.isNaN(point) ? comma : point;
  return decimal === ',' ? comma : decimal || point === comma || !text.includes(',') ? point : NaN;
};

const numberOf = (cell, { decimal, yesNo }) => {
  if (typeof cell === 'number') return cell;
  const text = trim(cell).replace(/^[><≤≥＜＞≦≧]=?/, '');
  return yesNo && truthOf(text) >= 0 ? truthOf(text) : readNumber(text, decimal);
};

const markerTest = (column) => {
  const { missing = [] } = column;
  const numbers = missing.filter((it) => !/^(0\d+|[+-]?\d{16,})$/.test(it)).map((it) => readNumber(it));
  return (cell) => {
    if (Number.isNaN(cell) || (cell.trim && missing.includes(trim(cell)))) return true;
    const number = numbers.length && numberOf(cell, column);
    return numbers.some((it) => it === number || (it % 1 && fround(it) === number));
  };
};

const numberReader = (column) => {
  const { name, offset = 0, cuts } = column, isMarker = markerTest(column);
  return (cell) => {
    if (isMarker(cell) || (cell.trim && isMissingNumber(cell))) return NaN;
    const number = numberOf(cell, column);
    if (Number.isFinite(fround(number))) return cuts || column.exact ? number : fround(number - offset);
    if (Number.isNaN(number) && column.empty) return NaN;
    refuse(number ? 'infinite-value' : 'bad-value', name, 'needs a finite number, not "' + cell + '"');
  };
};

const bounded = (value) => (Math.abs(value) < 3.4e38 ? value + 0 : NaN);

const cutReader = (column) => {
  const read = numberReader(column), { cuts } = column;
  return (cell) => {
    const number = read(cell), next = cuts.findIndex(([bound]) => number <= bound);
    const low = (next < 0 ? cuts.at(-1) : cuts[next - 1])?.[1] ?? -Infinity;
    return fround(Math.min(Math.max(number, low), cuts[next]?.[2] ?? Infinity));
  };
};
`;

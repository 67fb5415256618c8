/**
 * Generated code's copy of `infer/date.rs`. A day's `shape` has a character for each field: its
 * number of digits, or `m` for a month's name. `readDay` gives the day under each order.
 */

export const DATES = String.raw`
const dayAt = (year, month, day) => {
  const date = new Date(new Date(0).setUTCFullYear(year, month - 1, day));
  return year > 0 && date.getUTCMonth() === month - 1 && date.getUTCDate() === day ? +date : NaN;
};

const readDay = (text, firstYear = 1969) => {
  const among = (names, word) => names.split(' ').findIndex((it) => word?.[2] && it.startsWith(word)) + 1;
  const words = text.match(/[^ ,/.-]+/g) ?? [];
  if (among('monday tuesday wednesday thursday friday saturday sunday', words[0])) words.shift();
  let shape = '';
  const [a, b, c] = words.map((word) => {
    const digits = /^(\d{1,8})(st|nd|rd|th)?$/.exec(word)?.[1];
    shape += digits?.length ?? 'm';
    return digits ? +digits : among('january february march april may june july august september october november december', word);
  });
  const mark = [...'/.-'].find((it) => text.split(it).length === words.length);
  const inFull = (year) => firstYear + ((((year - firstYear) % 100) + 100) % 100);
  const year = shape[2] === '4' ? c : inFull(c);
  if (shape === '8') return [dayAt(Math.floor(a / 1e4), Math.floor(a / 100) % 100, a % 100)];
  if (shape === '42' && mark === '-') return [dayAt(a, b, 1)];
  if (shape === 'm4') return [dayAt(b, a, 1)];
  if (/^4m[12]$/.test(shape) || (mark && /^4[12][12]$/.test(shape))) return [dayAt(a, b, c)];
  if (/^[12]m[24]$/.test(shape)) return [dayAt(year, b, a)];
  if (/^m[12][24]$/.test(shape)) return [dayAt(year, a, b)];
  if (!mark || !(mark === '/' ? /^[12][12][24]$/ : /^([12][12]4|222)$/).test(shape)) return [];
  return [dayAt(year, b, a), dayAt(year, a, b), shape === '222' ? dayAt(inFull(a), b, c) : NaN];
};

const readMoments = (cell, firstYear) => {
  const text = trim(cell).replace(/ \(.*\)$/s, '');
  const [, day, hour = 0, minute = 0, second = '0', half, sign, digits = '0'] =
    /^(?=[\0-~]{6,48}$)([^:]*?)(?:(?: at)*[t ](\d\d?):([0-5]\d)(?::([\d.,]+))?\s*(?:([ap])(?:m|\.m\.)\s*)?(?:z|utc|gmt)?(?:([+-])([\d:]+))?)?\s*$/.exec(text.toLowerCase()) ?? [];
  const zone = digits.replace(/:/g, ''), seconds = Number(second.replace(',', '.'));
  const offset = zone[2] ? zone.slice(0, -2) * 60 + (zone % 100) : zone * 60;
  const isValid = day && (half ? hour > 0 && hour < 13 : hour < 24) && seconds < 61 && zone && !zone[4] && offset <= 1080;
  const hours = half ? (hour % 12) + (half === 'p' ? 12 : 0) : hour;
  const time = (hours * 60 + +minute + (sign === '-' ? offset : -offset)) * 6e4 + Math.round(seconds * 1e3);
  return isValid ? readDay(day, firstYear).map((it) => it + time) : [];
};

const dateReader = (column) => {
  const { name, parts, dateOrder } = column, isMarker = markerTest(column);
  return (cell) => {
    const text = textOf(cell);
    if (isMarker(cell) || isMissingNumber(text)) return parts.map(() => NaN);
    const moments = readMoments(text, column.firstYear);
    const ordered = moments[['dmy', 'mdy', 'ymd'].indexOf(dateOrder)];
    const [moment, other] = new Set((Number.isFinite(ordered) ? [ordered] : moments).filter(Number.isFinite));
    if (moment === undefined || other !== undefined) {
      refuse(other === undefined ? 'bad-value' : 'ambiguous-input', name, 'needs a date such as 2024-01-31, not "' + cell + '"');
    }
    const date = new Date(moment), day = Math.floor(moment / 864e5) * 864e5;
    const all = {
      time: moment / 864e5,
      month: date.getUTCMonth() + 1,
      day: date.getUTCDate(),
      dayOfYear: (day - dayAt(date.getUTCFullYear(), 1, 1)) / 864e5 + 1,
      weekday: date.getUTCDay() || 7,
      hour: (moment - day) / 36e5,
    };
    return parts.map((it) => (column.exact && it === 'time' ? all[it] : fround(all[it])));
  };
};
`;

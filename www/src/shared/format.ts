// The page is in English, so its numbers are too, whatever the browser's locale.
const whole = new Intl.NumberFormat('en', { maximumFractionDigits: 0 });
const threeDigits = new Intl.NumberFormat('en', { maximumSignificantDigits: 3 });

export function formatCount(count: number): string {
  return whole.format(count);
}

/** `1 row`, `1,200 rows`. */
export function plural(count: number, one: string, many = `${one}s`): string {
  return `${formatCount(count)} ${count === 1 ? one : many}`;
}

/** About three digits, for reading and not for copying. */
export function formatNumber(value: number): string {
  const size = Math.abs(value);
  if (size !== 0 && (size < 1e-4 || size >= 1e7)) {
    return Number(value.toPrecision(3)).toExponential().replace(/^-/, '−');
  }
  return (size >= 100 ? whole : threeDigits).format(value).replace('-', '−');
}

/** With enough digits to tell apart values that are `gap` apart: 250.2 and 250.4, not 250 twice. */
export function formatterFor(gap: number): (value: number) => string {
  const order = (size: number) => Math.floor(Math.log10(Math.abs(size)));
  return (value) => {
    const digits = Math.min(15, order(value) - order(gap) + 2);
    const usual = Math.abs(value) < 1e7 ? Math.max(3, order(value) + 1) : 3;
    if (!(gap && digits > usual)) return formatNumber(value);
    return value.toLocaleString('en', { maximumSignificantDigits: digits }).replace('-', '−');
  };
}

export function formatSigned(value: number): string {
  if (value === 0) return '0';
  return `${value < 0 ? '−' : '+'}${formatNumber(Math.abs(value))}`;
}

/** A share as a percentage that never rounds some to none, or nearly all to all. */
export function formatShare(share: number): string {
  if (share > 0 && share < 0.001) return '<0.1%';
  if (share > 0.999 && share < 1) return '>99.9%';
  const decimals = Math.abs(share) < 0.1 || share > 0.99 ? 1 : 0;
  return `${Number((share * 100).toFixed(decimals))}%`.replace('-', '−');
}

/** The shortest decimal for this 32-bit float: `0.3`, and not `0.30000001192092896`. */
export function formatFloat32(value: number): string {
  const exact = Math.fround(value);
  for (let digits = 1; digits < 9; digits++) {
    const short = Number(exact.toPrecision(digits));
    if (Math.fround(short) === exact) return String(short);
  }
  return String(Number(exact.toPrecision(9)));
}

/** A cell or a threshold with all of its digits, whether it has 32 bits or 64. */
export function formatExact(value: number): string {
  if (Number.isSafeInteger(value)) return String(value);
  const isShort = Math.fround(value) === value;
  return isShort ? formatFloat32(value) : String(Number(value.toPrecision(15)));
}

/** `812 bytes`, `1.2 MB`. */
export function formatBytes(bytes: number): string {
  const power = Math.min(3, Math.floor(Math.log10(bytes) / 3));
  if (power < 1) return plural(bytes, 'byte');
  return `${threeDigits.format(bytes / 1000 ** power)} ${'kMG'[power - 1]}B`;
}

/** `0.4 s`, `12 s`, `3 min`. */
export function formatSeconds(seconds: number): string {
  if (seconds >= 7200) return `${formatCount(seconds / 3600)} h`;
  if (seconds >= 120) return `${formatCount(seconds / 60)} min`;
  return `${seconds < 10 ? Math.max(0.1, seconds).toFixed(1) : formatCount(seconds)} s`;
}

/** Users' names, set apart from the sentence around them. */
export function quoted(names: readonly string[]): string {
  return names.map((name) => `“${name}”`).join(', ');
}

export function formatDay(milliseconds: number): string {
  return new Date(milliseconds).toISOString().slice(0, -14);
}

/** `rents`, for `rents.csv.gz`. */
export function stemOf(fileName: string): string {
  return fileName.replace(/(\.\w+)?(\.gz)?$/, '');
}

/** At most so many characters, the last of them an ellipsis if any were cut. */
export function shorten(text: string, max: number): string {
  const characters = [...text];
  return characters.length > max ? `${characters.slice(0, max - 1).join('')}…` : text;
}

/** Shortens each name, but never two to the same label. */
export function shortenApart(names: readonly string[], max: number): string[] {
  const half = Math.floor(max / 2);
  const byEnds = (name: string) =>
    [...name].length > max ? shorten(name, max - half) + [...name].slice(-half).join('') : name;
  const ways = [names.map((name) => shorten(name, max)), names.map(byEnds)];
  return ways.find((labels) => new Set(labels).size === new Set(names).size) ?? [...names];
}

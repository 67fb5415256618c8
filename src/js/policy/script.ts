/** A policy tree as a JavaScript function, which reads its cells by the engine's rules. */

import type { MissingWords } from '#glue/plain';
import type { ActionName } from '../generated/results.js';
import type { PolicyNode, PolicySplit } from './types.js';

/** A literal that is also safe inside an HTML script element. */
function literal(value: ActionName): string {
  const spell = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return JSON.stringify(value).replace(/[<\u2028\u2029]/g, spell);
}

/** In the order in which they are written. Each is written only if something calls it. */
type Helpers = Readonly<Record<string, string>>;

const FOLD = String.raw`
const fold = (text) => (/^\s*(true|false|yes|no)\s*$/i.test(text) ? text.toLowerCase() : text).trim();`;

/** A regular expression that matches any of the words, and is safe inside an HTML script element. */
function anyOf(words: readonly string[], flags = ''): string {
  const escaped = words.map((word) => word.replace(/[\\/.?()]/g, '\\$&').replaceAll('<', '\\x3c'));
  return `/^(${escaped.join('|')})$/${flags}`;
}

const forRows = ({ anywhere, amongNumbers, lookalikes }: MissingWords): Helpers => ({
  own: `
const own = (from, key) => (key in {} && !Object.hasOwn(from, key) ? undefined : from[key]);`,
  nested: `
const nested = (from, column) => {
  if (Array.isArray(from)) return from.includes(column);
  if (typeof from !== 'object' || from === null) return undefined;
  const dot = column.indexOf('.');
  if (own(from, column) !== undefined || dot < 0) return own(from, column);
  return nested(own(from, column.slice(0, dot)), column.slice(dot + 1));
};`,
  isMissing: `
const isMissing = (cell) =>
  cell == null ||
  (${anyOf(anywhere, 'i')}.test(String(cell).trim()) &&
    !${anyOf(lookalikes)}.test(String(cell).trim()));`,
  toNumber: String.raw`
const toNumber = (cell) => {
  if (isMissing(cell)) return NaN;
  const text = String(typeof cell === 'boolean' ? Number(cell) : cell).trim();
  if (${anyOf(amongNumbers, 'i')}.test(text)) return NaN;
  const parts = /^([+-]?)[$€£¥]?((?:\d+(?:\.\d*)?|\.\d+)(?:[eE][+-]?\d+)?)$/.exec(text);
  const number = parts ? Math.fround(Number(parts[1] + parts[2])) : NaN;
  if (Number.isFinite(number)) return number;
  throw new TypeError('Expected a finite number, not ' + JSON.stringify(text) + '.');
};`,
  fold: FOLD,
  whole: String.raw`
const whole = (text) => text.replace(/^([+-]?\d+)\.0$/, '$1');`,
  isLabel: `
const isLabel = (cell, label) => {
  const text = fold(String(cell));
  const digit = label === 'true' ? '1' : label === 'false' ? '0' : label;
  return cell != null && (text === label || whole(text) === digit || cell === Number(label));
};`,
  loosen: String.raw`
const loosen = (text) => {
  const plain = text.replace(/[^\xb2\xb3\xb9\u2070-\u209f]+/g, (part) => part.normalize('NFKD'));
  const lower = plain.toLowerCase().replace(/[\xad\u200b\u2060\ufeff]|(?<=i)\u0307/g, '');
  const words = lower.replace(/\xdf/g, 'ss').replace(/\u03c2/g, '\u03c3').trim().replace(/\s+/g, ' ');
  return whole(words).replace(/^(true|yes)$/, '1').replace(/^(false|no)$/, '0');
};`,
  isLike: `
const isLike = (cell, label) =>
  cell != null &&
  (!isMissing(cell) || isMissing(label)) &&
  (loosen(String(cell)) === loosen(label) || cell === Number(label));`,
  truth: String.raw`
const truth = (cell) =>
  /^\s*(t|true|y|yes|1|1\.0)\s*$/i.test(cell) ? 1 : /^\s*(f|false|n|no|0|0\.0)\s*$/i.test(cell) ? 0 : cell;`,
  withPoint: String.raw`
const withPoint = (cell) =>
  typeof cell === 'string' && /^\s*[+-]?([1-9]\d{0,2}(\.\d{3})+|\d+)(,\d+)?\s*$/.test(cell)
    ? cell.replaceAll('.', '').replace(',', '.')
    : cell;`,
  unless: `
const unless = (cell, missing) => {
  const text = String(cell).trim();
  return missing.some((it) => it === text || (text && it && Number(it) === Number(text))) ? null : cell;
};`,
});

const FOR_EVENTS: Helpers = {
  features: `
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
    const words = value.match(/[^ \\t]+/g) ?? [];
    const each = words.flatMap((word) => features(true, space, word.replace(/[:|]/g, '_')));
    return [...each, ...features(true, space, key + '=' + value)];
  }
  const name = ['', 'U', 'A'].includes(space) ? key : space + '.' + key;
  const isQuantity = typeof value === 'boolean' || (typeof value === 'number' && key !== 'id');
  if (isQuantity && !Number.isFinite(Number(value))) throw new TypeError(name + ' is not finite.');
  const [, column = name, level] = /^([^=^]+)[=^](.*)$/s.exec(isQuantity ? name : name + '=' + value) ?? [];
  return [{ column, level, value: isQuantity ? Math.fround(value) : 1 }];
};`,
  named: `
const found = features(row);
const named = (column) => found.filter((feature) => feature.column === column);`,
  spellings: String.raw`
const spellings = (text) =>
  [text, text === '1' ? 'true' : text === '0' ? 'false' : text.replace(/[ \t:|]/g, '_')];`,
  amount: String.raw`
const amount = (column, wanted) =>
  named(column).reduce((sum, { level, value }) => {
    if (wanted !== undefined) return level !== undefined && spellings(level).includes(wanted) ? sum + value : sum;
    const isNumber = /^\s*[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?\s*$/i.test(level);
    return Math.fround(sum + (level === undefined ? value : isNumber ? Number(level) : 0));
  }, 0);`,
  fold: FOLD,
  hasLabel: `
const hasLabel = (column, label) =>
  named(column).some(({ level, value }) =>
    level === undefined && value === Math.fround(label || NaN)
      ? true
      : (level === undefined || value !== 0) &&
        spellings(level ?? String(value)).some((text) => fold(text) === label));`,
};

function labelLiteral(category: string): string {
  const label = category.trim();
  return literal(/^(true|false|yes|no)$/i.test(label) ? label.toLowerCase() : label);
}

function testOfRow(node: PolicySplit): string {
  const name = literal(node.column);
  const reader = node.column.includes('.') ? 'nested' : node.column in {} ? 'own' : undefined;
  let cell = reader ? `${reader}(row, ${name})` : `row[${name}]`;
  if (node.decimal && node.kind !== 'is') cell = `withPoint(${cell})`;
  if (node.missing) cell = `unless(${cell}, [${node.missing.map(literal).join(', ')}])`;
  if (node.isYesNo) cell = `truth(${cell})`;
  if (node.kind === 'is' && node.isYesNo) return `${cell} === truth(${literal(node.category)})`;
  if (node.kind === 'is' && node.ignoresCase) return `isLike(${cell}, ${literal(node.category)})`;
  if (node.kind === 'is') return `isLabel(${cell}, ${labelLiteral(node.category)})`;
  if (node.kind === 'missing') {
    return node.among === 'labels' ? `isMissing(${cell})` : `Number.isNaN(toNumber(${cell}))`;
  }
  // A missing number is NaN, which fails every comparison.
  const threshold = `Math.fround(${node.threshold})`;
  return node.missingPasses
    ? `!(toNumber(${cell}) >= ${threshold})`
    : `toNumber(${cell}) < ${threshold}`;
}

function testOfEvent(node: PolicySplit): string {
  const name = literal(node.column);
  if (node.kind === 'is') return `hasLabel(${name}, ${labelLiteral(node.category)})`;
  if (node.kind === 'missing' && node.among === 'labels') {
    return `named(${name}).every(({ value }) => value === 0)`;
  }
  const parts = /^([^=^]+)[=^](.*)$/s.exec(node.column)?.slice(1) ?? [node.column];
  const amount = `amount(${parts.map(literal).join(', ')})`;
  return node.kind === 'missing' ? `${amount} === 0` : `${amount} < Math.fround(${node.threshold})`;
}

export function toJavaScript(
  nodes: readonly PolicyNode[],
  readsEvents: boolean,
  missing: MissingWords,
): string {
  const [test, helpers] = readsEvents ? [testOfEvent, FOR_EVENTS] : [testOfRow, forRows(missing)];
  const write = (id: number, indent: string): string => {
    const node = nodes[id] as PolicyNode;
    if (node.kind === 'leaf') return `\n${indent}return ${literal(node.action)};`;
    return `\n${indent}if (${test(node)}) {${write(node.yes, `${indent}  `)}\n${indent}}${write(node.no, indent)}`;
  };
  const body = Object.entries(helpers).reduceRight(
    (rest, [name, source]) => (rest.includes(`${name}(`) ? source + rest : rest),
    write(0, ''),
  );
  return `function choose(row) {${body.replaceAll('\n', '\n  ')}\n}\n`;
}

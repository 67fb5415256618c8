import { formatCount, formatShare, formatSigned, plural } from '../../shared/format';
import type { Branch, Condition } from './branches';

/** As in drawing.css. */
const LABEL_FONT = '600 13px system-ui, sans-serif';
const MAX_SPOKEN_CATEGORIES = 20;

const canvas = globalThis.document?.createElement('canvas').getContext('2d');
if (canvas) canvas.font = LABEL_FONT;
const widthOf = (text: string) => canvas?.measureText(text).width ?? text.length * 8;

/** A condition in full, or with at most so many of its categories. */
export function describeCondition(condition: Condition, max = Number.POSITIVE_INFINITY): string {
  const test = condition.kind === 'number' ? condition.comparison : `is ${members(condition, max)}`;
  return `${condition.column} ${test}${condition.takesMissing ? ', or missing' : ''}`;
}

export function describeRows({ node, share }: Branch): string {
  const percent = formatShare(share);
  return node.rows === undefined
    ? `${percent} of the cover`
    : `${plural(node.rows, 'row')} (${percent})`;
}

/** All that a card shows, for a screen reader and a tooltip. */
export function describeBranch(branch: Branch): string {
  const { condition, node } = branch;
  const way = condition ? describeCondition(condition, MAX_SPOKEN_CATEGORIES) : 'All rows';
  const value = `${node.kind === 'leaf' ? 'leaf' : 'so far'} ${formatSigned(node.value)}`;
  return `${way}; ${describeRows(branch)}; ${value}`;
}

/** A condition cut to a width in pixels. A threshold is never cut: the column's name gives way. */
export function shortCondition(condition: Condition, width: number): string {
  if (condition.kind === 'number') {
    const test = ` ${condition.comparison}`;
    return clip(condition.column, width - widthOf(test)) + test;
  }
  const { these, others } = condition;
  const whole = `${condition.column}: ${members(condition, MAX_SPOKEN_CATEGORIES)}`;
  if (widthOf(whole) <= width) return whole;

  const start = `${clip(condition.column, width * 0.45)}: `;
  const room = width - widthOf(start);
  // "not A" says more than the first two names of a long list.
  if (others.length < these.length || these.length === 0)
    return `${start}not ${fitList(others, room - widthOf('not '))}`;
  return start + fitList(these, room);
}

/** An XGBoost model may not list a column's categories, and then one side is known only as the rest. */
function members({ these, others }: Extract<Condition, { kind: 'category' }>, max: number) {
  return these.length === 0 && others.length > 0 ? `not ${list(others, max)}` : list(these, max);
}

function list(names: readonly string[], max: number): string {
  if (names.length === 0) return '(none)';
  return names.slice(0, max).join(', ') + countOfRest(names, max);
}

function countOfRest(names: readonly string[], shown: number): string {
  return names.length > shown ? ` +${formatCount(names.length - shown)}` : '';
}

function fitList(names: readonly string[], width: number): string {
  for (let shown = Math.min(names.length, MAX_SPOKEN_CATEGORIES); shown > 1; shown--) {
    const text = list(names, shown);
    if (widthOf(text) <= width) return text;
  }
  const rest = countOfRest(names, 1);
  return clip(names[0] ?? '(none)', width - widthOf(rest)) + rest;
}

/** For a card's small print. */
export function clipSmall(text: string, width: number): string {
  return clip(text, width * 1.35);
}

function clip(text: string, width: number): string {
  if (widthOf(text) <= width) return text;
  let kept = '';
  for (const character of text) {
    if (widthOf(`${kept}${character}…`) > width) break;
    kept += character;
  }
  return `${kept}…`;
}

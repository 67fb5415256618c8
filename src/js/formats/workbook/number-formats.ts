/** A workbook stores dates, times and durations as numbers, and only their format tells. */

import { dateText, timeText } from '../batch.js';
import { walk } from './xml.js';

export type NumberKind = 'number' | 'date' | 'time' | 'elapsed';

const DAY_MS = 86_400_000;

function builtInKind(id: number): NumberKind {
  const within = (...ends: number[]): boolean =>
    ends.some((low, at) => at % 2 === 0 && id >= low && id <= (ends[at + 1] as number));
  if (id === 46 || id === 79) return 'elapsed';
  if (within(18, 21, 32, 33, 45, 47, 75, 76, 78, 80)) return 'time';
  return within(14, 22, 27, 36, 50, 58, 71, 81) ? 'date' : 'number';
}

function kindOf(code: string): NumberKind {
  // Quoted text, escapes, padding and fill are only shown.
  const bare = code.replace(/"[^"]*"|[\\_*]./g, '').toLowerCase();
  if (/\[(h+|m+|s+)\]/.test(bare)) return 'elapsed';
  const [first = ''] = bare.replace(/\[[^\]]*\]|general|am\/pm/g, '').split(';');
  // Beside digits, a letter is a unit that its writer did not quote, as in `0.0 m`.
  if (/[0#?]/.test(first.replace(/s[.,]0+/, 's'))) return 'number';
  if (/[yd]/.test(first)) return 'date';
  if (/[hs]/.test(first)) return 'time';
  return first.includes('m') ? 'date' : 'number';
}

/** By the index that cells give as their style. */
export function styleKinds(xml: string | undefined): NumberKind[] {
  const [custom, kinds] = [new Map<number, NumberKind>(), [] as NumberKind[]];
  let list = '';
  if (!xml) return kinds;
  walk(xml, {
    open(tag, attribute) {
      if (/^(numFmts|cellXfs|cellStyleXfs|dxfs)$/.test(tag)) list = tag;
      const id = Number(attribute('numFmtId'));
      if (list === 'numFmts' && tag === 'numFmt')
        custom.set(id, kindOf(attribute('formatCode') ?? ''));
      if (list === 'cellXfs' && tag === 'xf') kinds.push(custom.get(id) ?? builtInKind(id));
    },
  });
  return kinds;
}

export function fromSerial(days: number, kind: NumberKind, is1904: boolean): number | string {
  if (kind === 'number') return days;
  const milliseconds = Math.round(days * DAY_MS);
  if (kind === 'elapsed') return milliseconds / 3_600_000;
  if (days >= 0 && days < 1 && (kind === 'time' || !is1904)) return timeText(milliseconds);
  // Shown as a time, this is a long duration, unless it is so long that it must be a date.
  if (kind === 'time' && days < 366) return milliseconds / 3_600_000;
  // Excel counts a 29 February 1900.
  const epoch = is1904 ? Date.UTC(1904, 0, 1) : Date.UTC(1899, 11, days > 0 && days < 60 ? 31 : 30);
  return dateText(epoch + milliseconds) ?? days;
}

/** The values of typed columns as cells, with nothing lost on the way. */

import type { PlainCell } from '../table/cells.js';
import { dateText, toCell } from './batch.js';

/** Rounds down in integers: as a double, the last microsecond of a year is in the next one. */
export function momentText(count: bigint, perSecond: bigint): PlainCell {
  const thousandfold = count * 1000n;
  const milliseconds = thousandfold / perSecond - (thousandfold % perSecond < 0n ? 1n : 0n);
  return dateText(Number(milliseconds));
}

export function decimalCell(digits: bigint, scale: number): PlainCell {
  return scale === 0 ? toCell(digits) : Number(`${digits}e${-scale}`);
}

const POWERS = Array.from({ length: 23 }, (_, exponent) => Number(`1e${exponent}`));

/** The short decimal that a 32-bit float stands for: 0.1, and not 0.10000000149011612. */
export function floatCell(value: unknown): number {
  const float = value as number;
  if (Number.isInteger(float) || !Number.isFinite(float)) return float;
  const size = Math.abs(float);
  for (const power of POWERS) {
    const decimal = Math.round(size * power) / power;
    if (Math.fround(decimal) === size) return Math.sign(float) * decimal;
  }
  return float;
}

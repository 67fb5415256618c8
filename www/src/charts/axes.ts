import { formatCount, formatNumber } from '../shared/format';

export interface Axis {
  readonly ticks: readonly number[];
  readonly logarithmic: boolean;
  /** Where a value lies along the axis, from 0 to 1. */
  position(value: number): number;
  label(tick: number): string;
}

export const SHARE_AXIS: Axis = {
  ticks: [0, 0.25, 0.5, 0.75, 1],
  logarithmic: false,
  position: (share) => share,
  label: (share) => `${share * 100}%`,
};

/** From 0 to the last round or event, with ticks on whole numbers. */
export function countAxis(last: number, maxTicks: number): Axis {
  const step = Math.max(1, roundStep(last / maxTicks));
  const ticks = multiples(step, 0, last);
  return { ticks, logarithmic: false, position: (count) => count / last, label: formatCount };
}

/** A loss that falls far gets a log scale, or all but its first rounds would look flat. */
export function scoreAxis(scores: readonly number[]): Axis {
  const [low, high] = extent(scores);
  return low > 0 && high / low > 8 ? logAxis(low / 1.15, high * 1.1) : rangeAxis(scores);
}

/** Takes in all the values, with a little room at each end. */
export function rangeAxis(values: readonly number[], maxTicks = 6): Axis {
  const [low, high] = extent(values);
  const margin = (high - low) * 0.05 || Math.abs(high) * 0.01 || 1;
  const start = low < 0 ? low - margin : Math.max(0, low - margin);
  const span = high + margin - start;
  const step = roundStep(span / maxTicks);
  // Three digits would give close ticks, such as 1,001.2 and 1,001.4, the same label.
  const isFine = step < Math.max(-low, high) / 100;
  return {
    ticks: multiples(step, start, start + span),
    logarithmic: false,
    position: (value) => (value - start) / span,
    label: isFine ? (tick) => String(Number(tick.toPrecision(9))) : formatNumber,
  };
}

/** A place for each name, at its index. */
export function nameAxis(names: readonly string[]): Axis {
  return {
    ticks: names.map((_, index) => index),
    logarithmic: false,
    position: (index) => (index + 0.5) / names.length,
    label: (index) => names[index] ?? '',
  };
}

/** The least and the greatest of the finite values. */
export function extent(values: readonly number[]): [number, number] {
  const finite = values.filter(Number.isFinite);
  const low = finite.reduce((a, b) => Math.min(a, b), finite[0] ?? 0);
  return [low, finite.reduce((a, b) => Math.max(a, b), low)];
}

function logAxis(low: number, high: number): Axis {
  const start = Math.log10(low);
  const decades = Math.log10(high) - start;
  const factors = decades > 2.5 ? [1] : [1, 2, 5];
  const ticks = multiples(Math.ceil(decades / 6), Math.floor(start), start + decades)
    .flatMap((power) => factors.map((factor) => factor * 10 ** power))
    .filter((tick) => tick >= low && tick <= high);
  const position = (score: number) => (Math.log10(score) - start) / decades;
  return { ticks, logarithmic: true, position, label: formatNumber };
}

/** The next 1, 2 or 5 times a power of ten. */
function roundStep(min: number): number {
  const power = 10 ** Math.floor(Math.log10(min));
  return power * ([1, 2, 5].find((factor) => factor * power >= min) ?? 10);
}

function multiples(step: number, low: number, high: number): number[] {
  const first = Math.ceil(low / step);
  const length = Math.floor(high / step) - first + 1;
  return Array.from({ length }, (_, index) => (first + index) * step);
}

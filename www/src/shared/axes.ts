export interface Axis {
  readonly ticks: readonly number[];
  readonly logarithmic: boolean;
  /** Where a value lies along the axis, from 0 to 1. */
  position(value: number): number;
}

/** From 0 to the last round or event, with ticks on whole numbers. */
export function countAxis(last: number, mostTicks: number): Axis {
  const step = Math.max(1, roundStep(last / mostTicks));
  const ticks = multiples(step, 0, last);
  return { ticks, logarithmic: false, position: (count) => count / last };
}

/** A loss that falls far gets a log scale, or all but its first rounds would look flat. */
export function scoreAxis(scores: readonly number[]): Axis {
  const finite = scores.filter(Number.isFinite);
  const low = finite.reduce((a, b) => Math.min(a, b), finite[0] ?? 0);
  const high = finite.reduce((a, b) => Math.max(a, b), low);
  return low > 0 && high / low > 8 ? logAxis(low / 1.15, high * 1.1) : linearAxis(low, high);
}

function linearAxis(low: number, high: number): Axis {
  const margin = Math.max((high - low) * 0.08, Math.abs(high) * 0.01) || 1;
  const start = low < 0 ? low - margin : Math.max(0, low - margin);
  const span = high + margin - start;
  return {
    ticks: multiples(roundStep(span / 6), start, start + span),
    logarithmic: false,
    position: (score) => (score - start) / span,
  };
}

function logAxis(low: number, high: number): Axis {
  const start = Math.log10(low);
  const decades = Math.log10(high) - start;
  const factors = decades > 2.5 ? [1] : [1, 2, 5];
  const ticks = multiples(Math.ceil(decades / 6), Math.floor(start), start + decades)
    .flatMap((power) => factors.map((factor) => factor * 10 ** power))
    .filter((tick) => tick >= low && tick <= high);
  return { ticks, logarithmic: true, position: (score) => (Math.log10(score) - start) / decades };
}

/** The next 1, 2 or 5 times a power of ten. */
function roundStep(least: number): number {
  const power = 10 ** Math.floor(Math.log10(least));
  return power * ([1, 2, 5].find((factor) => factor * power >= least) ?? 10);
}

function multiples(step: number, low: number, high: number): number[] {
  const first = Math.ceil(low / step);
  const length = Math.floor(high / step) - first + 1;
  return Array.from({ length }, (_, index) => (first + index) * step);
}

/** The columns that hold predictions, named alike by the exports and the command. */

import type { ClassLabel } from '../generated/results.js';

/** It holds the likeliest class, an end of the range, the median time, a chance of lasting, or an output. */
export interface OutputColumn {
  name: string;
  holds: 'label' | 'low' | 'high' | 'median' | `survival${number}` | number;
}

interface Shape {
  outputs: number;
  classes: readonly ClassLabel[] | undefined;
  quantiles: readonly number[] | undefined;
  centralOutput: number;
  hasInterval: boolean;
  targets: readonly { name: string }[] | undefined;
  times: readonly number[] | undefined;
}

/** `prediction` is the number, the probability of the second of two classes, or the likeliest of more. */
export function outputColumns(shape: Shape): OutputColumn[] {
  const { outputs, classes, quantiles, targets, times } = shape;
  if (classes?.length === 2) {
    return [
      { name: 'prediction', holds: outputs - 1 },
      { name: 'prediction_label', holds: 'label' },
    ];
  }
  if (classes) {
    const each = classes.map((label, holds) => ({ name: `probability_${label}`, holds }));
    return [{ name: 'prediction', holds: 'label' }, ...each];
  }
  const each = Array.from({ length: outputs > 1 ? outputs : 0 }, (_, holds) => ({
    name: `prediction_${quantiles?.[holds] ?? targets?.[holds]?.name ?? holds}`,
    holds,
  }));
  const ends = shape.hasInterval ? (['low', 'high'] as const) : [];
  return [
    { name: 'prediction', holds: shape.centralOutput },
    ...each,
    ...ends.map((holds) => ({ name: `prediction_${holds}`, holds })),
    ...(times ? [{ name: 'median_time', holds: 'median' as const }] : []),
    ...(times ?? []).map((time, at) => ({
      name: `survival_${time}`,
      holds: `survival${at}` as const,
    })),
  ];
}

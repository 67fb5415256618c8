/** What mistakes cost and how many cases can be handled, as they were typed. */

import type { ThresholdOptions } from 'sherwood-ml';
import type { Fields, NumberSpec } from '../../components/Fields';

const amount = (name: string, label: string, placeholder: string, min = 0): NumberSpec => ({
  name,
  label,
  placeholder,
  limits: { min, step: 'any' },
});

export const goalFields = (rows: number): NumberSpec[] => [
  amount('missCost', 'Cost of a miss', 'Such as 200'),
  amount('falseAlarmCost', 'Cost of a false alarm', 'Such as 10'),
  amount('cases', 'Cases that you can handle', 'No limit'),
  amount('among', 'Out of how many rows', String(rows), 1),
];

export interface Goal {
  /** Absent while there is nothing to go by. */
  readonly options?: Pick<ThresholdOptions, 'missCost' | 'falseAlarmCost' | 'share'>;
  /** The number of rows that cases and costs are counted among. */
  readonly rows: number;
  /** What must be typed first. */
  readonly problem?: string;
}

export function readGoal(fields: Pick<Fields, 'text'>, usualRows: number): Goal {
  const typed = ['missCost', 'falseAlarmCost', 'cases', 'among'].map((name) =>
    fields.text(name) ? Number(fields.text(name)) : undefined,
  );
  const [missCost, falseAlarmCost, cases, rows = usualRows] = typed;
  if (typed.some((it) => it !== undefined && !(it >= 0 && it < 1e30)) || rows < 1) {
    return {
      rows: usualRows,
      problem: 'Costs and cases are numbers from 0 up, and there is at least one row.',
    };
  }
  if ((missCost === undefined) !== (falseAlarmCost === undefined)) {
    return { rows, problem: 'Enter both costs. Only their ratio decides the threshold.' };
  }
  if (missCost === undefined && cases === undefined) return { rows };
  const share = cases === undefined ? undefined : Math.min(1, cases / rows);
  return { rows, options: { missCost, falseAlarmCost, share } };
}

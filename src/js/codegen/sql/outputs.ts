/** From the trees' sums to the columns of predictions. */

import { outputColumns } from '../../model/output-columns.js';
import { exponential } from '../floats.js';
import { type ModelSpec, missingOffset, type Node } from '../spec.js';
import type { Dialect } from './dialects.js';
import { choose, combine, double, lookUp, rounded } from './expressions.js';
import type { Bind } from './steps.js';
import { sumOf } from './sums.js';
import { treeWriter } from './trees.js';

/** Each column's name and expression. */
export function outputsOf(
  spec: ModelSpec,
  read: (feature: number) => string,
  dialect: Dialect,
  bind: Bind,
): [name: string, expression: string][] {
  const { classes, quantiles = [], interval, features, outputs } = spec;
  const [max, min] = dialect.id === 'sqlite' ? ['MAX', 'MIN'] : ['GREATEST', 'LEAST'];
  // MySQL has too few steps to spare.
  const round = (expression: string): string =>
    dialect.id === 'mysql' ? `CAST(${expression} AS FLOAT)` : rounded(bind(expression));
  const greatest = (terms: string[]): string => bind(combine(max, ', ', terms));
  // PostgreSQL raises an error where a double overflows or underflows.
  const clamp = (margin: string): string => `${min}(${max}(${margin}, -104), 89)`;
  const exp = (margin: string): string =>
    bind(exponential(round(clamp(margin)), round, (name) => (name === 'pow' ? 'POWER' : 'FLOOR')));

  let central = '';
  const write = treeWriter(
    spec,
    (at) => (at < features.length ? read(at) : central),
    dialect,
    bind,
  );
  const sum = (trees: Node[]): string => sumOf(trees.map(write), spec.sumsInDoubles, dialect, bind);
  const withOffset = (margin: string): string => {
    if (spec.offset === undefined) return margin;
    const offset = bind(read(spec.offset));
    // With no cell in it, PostgreSQL would raise the error while it plans the query.
    const cell = `COALESCE(CAST(${offset} AS ${dialect.textType}), '')`;
    const fail = dialect.fail(dialect.concat(dialect.text(missingOffset(spec)), cell));
    return bind(
      rounded(
        bind(`${rounded(margin)} + ${rounded(bind(choose(`${offset} IS NULL`, fail, offset)))}`),
      ),
    );
  };
  const margins = outputs.map(({ start, trees }) => withOffset(sum([start, ...trees])));
  const link = (of: (margin: string) => string): string[] => margins.map((it) => bind(of(it)));
  let values = {
    identity: () => link(rounded),
    logit: () => link((it) => `1 / (1 + EXP(-${clamp(it)}))`),
    // A range's trees read the prediction, to its last bit.
    log: () => link((it) => (interval ? exp(it) : `EXP(${clamp(it)})`)),
    step: () => link((it) => choose(`${it} > 0`, '1', '0')),
    softmax() {
      const top = greatest(margins);
      const powers = link((it) => `EXP(${clamp(`${it} - ${top}`)})`);
      const total = bind(combine('', ' + ', powers));
      return powers.map((it) => bind(`${it} / ${total}`));
    },
  }[spec.link]();

  if (spec.sortsQuantiles) {
    const crossed = values.map((own, at): [string, string] => {
      const isBefore = values.map((it, other) =>
        choose(`${it} ${other < at ? '<=' : '<'} ${own}`, '1', '0'),
      );
      return [bind(combine('', ' + ', isBefore)), own];
    });
    values = quantiles.map((own) =>
      bind(lookUp(`${quantiles.filter((it) => it < own).length}`, crossed, 'NULL')),
    );
  }
  central = values[spec.centralOutput] as string;

  const labels = (classes ?? []).map((it) => (typeof it === 'string' ? dialect.text(it) : `${it}`));
  const likeliest = (skipped?: number): string => {
    const rest = labels.flatMap((it, at) =>
      at === skipped ? [] : [[values[at] as string, it] as const],
    );
    if (rest.length === 1) return rest[0]?.[1] as string;
    if (values.length === 1)
      return choose(`${central} > 0.5e0`, labels[1] as string, labels[0] as string);
    return lookUp(greatest(rest.map((it) => it[0])), rest, 'NULL');
  };
  const label = (): string => {
    if (!spec.threshold) return likeliest();
    const [at, least] = spec.threshold;
    const probability = values.length > 1 ? values[at] : at ? central : `1 - ${central}`;
    return choose(`${probability} >= ${double(least)}`, labels[at] as string, likeliest(at));
  };
  const spread = interval && exp(sum([0, ...interval.trees]));
  const reach = (side: 'below' | 'above'): string =>
    round(`${spread} * ${double(interval?.[side] ?? 0)}`);
  const low = (): string => `${central} - ${reach('below')}`;
  const others: Record<string, () => string> = {
    label,
    low: () => (interval?.isUnsigned ? `${max}(${low()}, ${min}(${central}, 0))` : low()),
    high: () => `${central} + ${reach('above')}`,
  };
  if (spec.survival) {
    const { power, hazards, steps } = spec.survival;
    const logRisk = bind(`${double(power)} * ${margins[0]}`);
    const cases = steps.flatMap(([time, hazard]) =>
      hazard > 0
        ? ` WHEN ${logRisk} >= ${double(Math.log(Math.LN2 / hazard))} THEN ${double(time)}`
        : [],
    );
    others.median = () => `CAST(CASE${cases.join('')} END AS ${dialect.doubleType})`;
    for (const [at, hazard] of hazards.entries()) {
      const logHazard = `${logRisk} + ${double(Math.log(hazard || 1e-300))}`;
      others[`survival${at}`] = () => `EXP(-EXP(${min}(${clamp(logHazard)}, 6)))`;
    }
  }
  const shape = { ...spec, outputs: outputs.length, hasInterval: !!interval };
  return outputColumns(shape).map(({ name, holds }) => [
    name,
    typeof holds === 'number' ? (values[holds] as string) : (others[holds]?.() as string),
  ]);
}

import type { Run } from '../../workspace/items';
import type { NumberName, Settings } from '../../workspace/notes';

export const NUMBER_FIELDS = [
  {
    name: 'rounds',
    label: 'Rounds',
    help: 'Automatic stops when more trees no longer help.',
    limits: { min: 1, step: 1 },
  },
  {
    name: 'validation',
    label: 'Held-out rows (%)',
    help: 'Kept from training. Automatic lets rows take turns.',
    limits: { min: 1, max: 90, step: 'any' },
  },
  {
    name: 'maxDepth',
    label: 'Tree depth',
    help: 'The most questions that a tree asks of a row.',
    limits: { min: 1, step: 1 },
  },
  {
    name: 'eta',
    label: 'Learning rate',
    help: 'Lower takes more rounds, and often ends better.',
    limits: { min: 0.0001, max: 1, step: 'any' },
  },
  {
    name: 'subsample',
    label: 'Rows for each tree (%)',
    help: 'Fewer makes trees differ, which resists noise.',
    limits: { min: 1, max: 100, step: 'any' },
  },
  {
    name: 'minChildWeight',
    label: 'Least leaf weight',
    help: 'Higher forbids leaves that rest on a few rows.',
    limits: { min: 0, step: 'any' },
  },
  {
    name: 'lambda',
    label: 'Leaf penalty',
    help: 'Higher pulls the effect of small leaves to zero.',
    limits: { min: 0, step: 'any' },
  },
  {
    name: 'seed',
    label: 'Seed',
    help: 'Another seed holds out and samples other rows.',
    limits: { min: 0, step: 1 },
  },
] as const;

/** It is offered only where the target is a number. */
export const INTERVAL_FIELD = {
  name: 'interval',
  label: 'Range (%)',
  help: 'Such as 90, for a low and a high that hold 90% of rows.',
  placeholder: 'None',
  limits: { min: 1, max: 99.9, step: 'any' },
} as const;

const ALL_NUMBERS = [...NUMBER_FIELDS, INTERVAL_FIELD];

export const FIELD_NAMES = ['task', 'positive', ...ALL_NUMBERS.map(({ name }) => name)];

const PERCENTAGES: readonly NumberName[] = ['validation', 'subsample', 'interval'];
const HELD_OUT_SHARE = 0.2;

const unitOf = (name: NumberName) => (PERCENTAGES.includes(name) ? 100 : 1);

export function readSettings(form: FormData): Settings {
  const settings: Settings = {};
  const task = form.get('task');
  if (task === 'regression' || task === 'classification') settings.task = task;
  const positive = form.get('positive');
  if (positive) settings.positive = String(positive);
  for (const { name } of ALL_NUMBERS) {
    const text = form.get(name);
    if (text) settings[name] = Number(text) / unitOf(name);
  }
  // Given a number of rounds, the package trains on every row, which leaves none to judge by.
  if (settings.rounds !== undefined) settings.validation ??= HELD_OUT_SHARE;
  return settings;
}

/** Each setting that was given, in words. */
export function describeSettings(settings: Run['options']): string[] {
  const { task, positive, event, group, time, effort } = settings;
  const numbers = ALL_NUMBERS.flatMap(({ name, label }) => {
    const value = settings[name];
    if (value === undefined) return [];
    const amount = Number((value * unitOf(name)).toPrecision(12));
    return `${label.toLowerCase()} ${amount}`.replace(/ \(%\)( .*)/, '$1%');
  });
  const choices = [
    effort && `${effort} effort`,
    task,
    positive && `${positive} ${event === undefined ? 'matters' : 'is the event'}`,
    task !== 'ranking' && (group === false ? 'no groups' : group && `groups by ${group}`),
    time === false ? 'no time' : time && `time by ${time}`,
  ];
  return [...choices.flatMap((words) => words || []), ...numbers];
}

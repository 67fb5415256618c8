import type { Task } from 'sherwood-ml';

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
    help: 'Kept from training, to judge the model fairly.',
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

type NumberName = (typeof NUMBER_FIELDS)[number]['name'];

/** What the person set. Whatever is absent is the package's to choose. */
export type Settings = { task?: Task } & { [Name in NumberName]?: number };

const PERCENTAGES: readonly NumberName[] = ['validation', 'subsample'];
const HELD_OUT_SHARE = 0.2;
/** The package's own limit for training again on the held-out rows. */
const MOST_ROWS_REFITTED = 100_000;

const unitOf = (name: NumberName) => (PERCENTAGES.includes(name) ? 100 : 1);

export function readSettings(form: FormData): Settings {
  const settings: Settings = {};
  const task = form.get('task');
  if (task === 'regression' || task === 'classification') settings.task = task;
  for (const { name } of NUMBER_FIELDS) {
    const text = form.get(name);
    if (text) settings[name] = Number(text) / unitOf(name);
  }
  // Given a number of rounds, the package trains on every row, which leaves none to judge by.
  if (settings.rounds !== undefined) settings.validation ??= HELD_OUT_SHARE;
  return settings;
}

export function willRefit({ validation }: Settings, rows: number): boolean {
  return validation === undefined && rows < MOST_ROWS_REFITTED;
}

/** Each setting that was given, in words. */
export function describeSettings(settings: Settings): string[] {
  const numbers = NUMBER_FIELDS.flatMap(({ name, label }) => {
    const value = settings[name];
    if (value === undefined) return [];
    const amount = Number((value * unitOf(name)).toPrecision(12));
    return `${label.toLowerCase()} ${amount}`.replace(/ \(%\)( .*)/, '$1%');
  });
  return settings.task ? [settings.task, ...numbers] : numbers;
}

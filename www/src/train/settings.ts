import type { Task } from 'sherwood-ml';

/** What the person set. Whatever is absent is the package's to choose. */
export interface Settings {
  task?: Task;
  rounds?: number;
  validation?: number;
  eta?: number;
  maxDepth?: number;
}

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
] as const;

const HELD_OUT_SHARE = 0.2;

export function readSettings(form: FormData): Settings {
  const settings: Settings = {};
  const task = form.get('task');
  if (task === 'regression' || task === 'classification') settings.task = task;
  for (const { name } of NUMBER_FIELDS) {
    const text = form.get(name);
    if (text) settings[name] = name === 'validation' ? Number(text) / 100 : Number(text);
  }
  // Given a number of rounds, the package trains on every row, which leaves none to judge by.
  if (settings.rounds !== undefined) settings.validation ??= HELD_OUT_SHARE;
  return settings;
}

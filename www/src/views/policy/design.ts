import type { Design } from '../../workspace/notes';

export const NO_DESIGN: Design = {
  action: '',
  outcome: '',
  measure: 'reward',
  chance: '',
  chanceColumn: '',
  today: undefined,
};

export function rolesOf(design: Design): Map<string, string> {
  const { action, outcome, chance, chanceColumn, group } = design;
  return new Map([
    [group || '', 'user'],
    [action, 'action'],
    [outcome, 'outcome'],
    [chance === 'column' ? chanceColumn : '', 'chance'],
  ]);
}

import type { ActionName, Measure } from 'sherwood-ml';

/** How a table records decisions. An empty text is a choice that has not been made. */
export interface Design {
  readonly action: string;
  readonly outcome: string;
  readonly measure: Measure;
  /** How each row came by its action. It is never assumed. */
  readonly chance: '' | 'uniform' | 'shares' | 'column' | 'estimate';
  readonly chanceColumn: string;
  /** The column of each row's user, or `false` for none. Without it, users are looked for. */
  readonly group?: string | false | undefined;
  /** What an empty outcome means, once that has been asked. */
  readonly missingOutcome?: number | 'unknown' | undefined;
  /** The action in use today. Without one, today is whatever the log did. */
  readonly today: ActionName | undefined;
}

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

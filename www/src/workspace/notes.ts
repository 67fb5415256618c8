/** Settings and results that are stored with an item. Renaming a field would lose what users saved. */

import type {
  ActionName,
  Effort,
  FindPolicyOptions,
  Measure,
  PolicyNode,
  PolicyReport,
  ReadLogOptions,
  TableLogOptions,
  Task,
  UpliftReport,
} from 'sherwood-ml';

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
  /** What the rows with an empty action got. Without it they are left out. */
  readonly missingAction?: string | undefined;
  /** The action in use today. Without one, today is whatever the log did. */
  readonly today: ActionName | undefined;
}

/** All that a search needs besides its data. */
export interface SearchRequest {
  /** One of these two says how the data becomes a log. */
  readonly table?: Omit<TableLogOptions, 'signal'>;
  readonly log?: Pick<ReadLogOptions, 'skipBad' | 'group' | 'missingOutcome' | 'keep'>;
  readonly options: Pick<FindPolicyOptions, 'baseline' | 'maxDepth' | 'actionCosts'> & {
    readonly budget?: { readonly share: number } | undefined;
  };
}

/** What a search found, as plain data that needs no engine to show. */
export interface Finding extends PolicyReport {
  readonly request: SearchRequest;
  readonly recommended: 'tree' | 'boosted';
  /** Absent where action sets vary, and from version 1. `model` is the text of the model's file. */
  readonly experiment?: (UpliftReport & { readonly model: string }) | undefined;
  readonly tree?: {
    readonly nodes: readonly PolicyNode[];
    readonly rules: string;
    readonly javaScript: string;
    readonly sql: string;
  };
}

export type NumberName =
  | 'rounds'
  | 'validation'
  | 'maxDepth'
  | 'eta'
  | 'subsample'
  | 'minChildWeight'
  | 'lambda'
  | 'seed'
  | 'interval';

/** What the person set. Whatever is absent is the package's to choose. */
export type Settings = { task?: Task; positive?: string; effort?: Effort } & {
  [Name in NumberName]?: number;
};

/** What is asked of a table in place of its target's value. An empty text is yet to be chosen. */
export interface Question {
  readonly kind: 'ranking' | 'survival' | 'bounds';
  /** The column of the relevance, the time or the lower bound. */
  readonly target: string;
  /** The column of the query, the event or the upper bound. */
  readonly partner: string;
  /** The value that means that the event came. */
  readonly positive?: string | undefined;
}

/** Each is a column, or `false` for none. The package looks for what is absent. */
export interface SplitSettings {
  readonly group?: string | false | undefined;
  readonly time?: string | false | undefined;
}

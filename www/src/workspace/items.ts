/** What the workspace holds. Each item is a file with plain notes, so it can be stored as it is. */

import type {
  Assessment,
  LearnResult,
  LearnSummary,
  Metrics,
  ReadOptions,
  Score,
  TrainingReport,
  Warning,
} from 'sherwood-ml';
import type { Mode } from '../components/ModeSwitch';
import type { StoredThreshold } from '../shared/threshold';
import type { Design, Finding, Question, Settings, SplitSettings } from './notes';

/** Columns from formulas, in order, and which rows to keep. */
export interface Shape {
  readonly add?: readonly (readonly [name: string, formula: string])[] | undefined;
  readonly filter?: string | undefined;
}

/** All that makes a table of a file. */
export interface ReadSettings extends Omit<ReadOptions, 'name' | 'signal' | 'onProgress'> {
  readonly shape?: Shape | undefined;
}

interface Base {
  readonly id: string;
  readonly name: string;
  readonly file: File;
  /** Set where `file` is a workspace snapshot: the item's name inside it. */
  readonly savedAs?: string;
  /** The table or log that it was learned from. */
  readonly sourceId?: string;
  /** When a result was last chosen among those of its source. */
  readonly chosenAt?: number;
  /** The text in its forms' fields, by their names. */
  readonly fields?: Readonly<Record<string, string>>;
}

/** A table or a log, with the state of its forms. */
interface Source extends Base {
  /** The mode that it was last shown in. */
  readonly aim?: Mode;
}

export interface TableItem extends Source {
  readonly kind: 'table';
  readonly read: ReadSettings;
  readonly leftOut: readonly string[];
  /** Columns to learn from though they look like identifiers. */
  readonly kept?: readonly string[];
  readonly target?: string;
  /** `null` is none, even for a file whose format has queries. */
  readonly question?: Question | null;
  readonly split?: SplitSettings;
  /** Set once the table is taken as a record of decisions. */
  readonly design?: Design;
}

export interface LogItem
  extends Source,
    Partial<Pick<Design, 'today' | 'group' | 'missingOutcome'>> {
  readonly kind: 'log';
  readonly format: LearnResult['format'];
  readonly skipBad?: boolean;
  /** VW's options, as they were last learned with. */
  readonly options?: string;
}

/** What runs of version 1 stored: scores on a random split, with no interval and no verdict. */
export interface LegacyAssessment
  extends Pick<Assessment, 'rows' | 'confusion' | 'curves' | 'sample'> {
  readonly metrics: { readonly [Name in keyof Metrics]?: Pick<Score, 'value' | 'baseline'> };
}

/** How a model was made, and all that its file does not keep. */
export interface Run {
  /** Absent from runs of version 1. An earlier version trained another model from the same options. */
  readonly version?: 2 | 3;
  readonly fileName: string;
  readonly savedAs: string | undefined;
  readonly read: ReadSettings;
  readonly options: Settings &
    SplitSettings & {
      /** With `upperBound`, it is the lower bound. */
      readonly target: string;
      readonly event?: string;
      readonly upperBound?: string;
      readonly ignore: readonly string[];
      readonly keep?: readonly string[];
    };
  readonly seconds: number;
  readonly rounds: number;
  /** Whether the rounds were trained again, with the held-out rows too. */
  readonly refitted: boolean;
  readonly training: TrainingReport;
  readonly assessment: Assessment | LegacyAssessment | undefined;
  readonly warnings: readonly Warning[];
}

export interface ModelItem extends Base {
  readonly kind: 'model';
  /** Absent for a model that was opened from a file. */
  readonly run?: Run;
  /** `null` is none, whatever its file says. */
  readonly threshold?: StoredThreshold | null | undefined;
  /** For a file that has none, the names of its columns. */
  readonly columns?: readonly string[] | undefined;
}

/** A bandit or a linear model. */
export interface LearnerItem extends Base {
  readonly kind: 'learner';
  /** Absent for one that was opened from a file. */
  readonly run?: LearnSummary & Pick<LogItem, 'options' | 'skipBad' | 'missingOutcome'>;
}

export interface PolicyItem extends Base {
  readonly kind: 'policy';
  readonly finding: Finding;
}

export type Item = TableItem | LogItem | ModelItem | LearnerItem | PolicyItem;

export const KIND_NAMES: Record<Item['kind'], string> = {
  table: 'Table',
  log: 'Log',
  model: 'Model',
  learner: 'Learner',
  policy: 'Policy',
};

let lastTime = 0;

/** Ids sort by age, and differ between tabs. */
export function newId(): string {
  lastTime = Math.max(Date.now(), lastTime + 1);
  return `${lastTime.toString(36)}-${Math.random().toString(36).slice(2, 6)}`;
}

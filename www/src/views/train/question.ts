/** Ranking and survival: from what was asked of a table to the package's options, and back. */

import type { Table, TrainOptions } from 'sherwood-ml';
import type { Aim } from '../../shared/aim';
import type { Run, TableItem } from '../../workspace/items';
import type { Question } from '../../workspace/notes';
import { listClasses } from './classes';

type Options = Run['options'];

/** As a LIBSVM file with queries is read. */
export function isQueryFile({ columns }: Pick<Table, 'columns'>): boolean {
  const names = columns.slice(0, 4).map(({ name }) => name);
  return names[0] === 'label' && names.includes('qid') && names.includes('f0');
}

/** A column that has since changed its name is left to choose again. */
export function questionOf(item: TableItem, table: Table): Question | undefined {
  const { question, target, fields } = item;
  if (question) {
    const known = (name: string) => (table.columns.some((it) => it.name === name) ? name : '');
    return { ...question, target: known(question.target), partner: known(question.partner) };
  }
  const isUntouched =
    question === undefined &&
    (target ?? 'label') === 'label' &&
    !(fields?.task || fields?.positive || fields?.interval);
  if (!isUntouched || !isQueryFile(table)) return undefined;
  return { kind: 'ranking', target: 'label', partner: 'qid' };
}

export function optionsOf(question: Question): Omit<Options, 'ignore'> {
  const { kind, target, partner, positive } = question;
  if (kind === 'ranking') return { target, task: 'ranking', group: partner };
  if (kind === 'bounds') return { target, upperBound: partner };
  return { target, event: partner, ...(positive && { positive }) };
}

export function aimOf({ target, task, group, event, upperBound }: Omit<Options, 'ignore'>): Aim {
  if (task === 'ranking') return { task, target, query: group || undefined };
  const isSurvival = (event ?? upperBound) !== undefined;
  return isSurvival ? { task: 'survival', target, event, upperBound } : { target };
}

/** A run keeps its lower bound as its target, which the package has another name for. */
export function toTrainOptions(options: Options): TrainOptions {
  const { target, ...others } = options;
  return options.upperBound === undefined ? options : { lowerBound: target, ...others };
}

/** Whether the package would rank by these options, though they do not ask for that. */
export function wouldRank(table: Table, options: Options): boolean {
  const { task, event, upperBound, positive, interval } = options;
  return isQueryFile(table) && (task ?? event ?? upperBound ?? positive ?? interval) === undefined;
}

/** Names the task where leaving it out would rank. */
export async function withTask(table: Table, options: Options, signal: AbortSignal) {
  if (!wouldRank(table, options)) return options;
  const isPair = (await listClasses(table, options.target, signal)).length === 2;
  return { ...options, task: isPair ? 'classification' : 'regression' } satisfies Options;
}

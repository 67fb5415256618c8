/** The questions that a table's columns suggest, besides that of its target's value. */

import type { ColumnInfo, ColumnSummary, Table } from 'sherwood-ml';
import { type Cells, cellOf } from '../../shared/rows';
import { engine } from '../../workspace/engine';
import type { Question } from '../../workspace/notes';
import { classesOf, isYesOrNo, MAX_CLASSES, meansNo } from './classes';
import { isQueryFile } from './question';
import {
  namesAbsence,
  namesDuration,
  namesEvent,
  namesIdentifier,
  namesQuery,
  namesRelevance,
  pairBounds,
} from './roleNames';

const MAX_COLUMNS = 1000;
const MAX_SUMMARISED = 40;
const MAX_EVENTS = 2;
const MAX_GRADE = 10;
/** A larger number is a moment, in seconds since 1970, and no length of time. */
const MAX_DURATION = 1e9;
const SAMPLE = { rows: 1000, cells: 50_000 };
const MIN_QUERIES = 5;

interface Profile extends ColumnInfo, ColumnSummary {
  /** Its place in the table. */
  readonly at: number;
  readonly classes: readonly string[];
}

export async function findOffers(
  table: Table,
  target: string,
  signal: AbortSignal,
): Promise<Question[]> {
  if (isQueryFile(table)) return [{ kind: 'ranking', target: 'label', partner: 'qid' }];
  if (table.columns.length > MAX_COLUMNS) return [];
  const ws = await engine;
  const bounds = pairBounds(table.columns.map(({ name }) => name));
  const tests = [namesDuration, namesEvent, namesQuery, namesRelevance];
  const suggestive = table.columns
    .map(({ name }) => name)
    .filter((name) => tests.some((test) => test(name)));
  const columns = [...new Set([target, ...bounds.flat(), ...suggestive])].slice(0, MAX_SUMMARISED);
  const summaries = await ws.summarize(table, { columns, bins: MAX_CLASSES, signal });
  const profiles = summaries.flatMap((summary): Profile[] => {
    const at = table.columns.findIndex(({ name }) => name === summary.name);
    const column = table.columns[at];
    return column ? [{ ...column, ...summary, at, classes: classesOf(summary) }] : [];
  });
  const isTime = (name: string) => profiles.some((it) => it.name === name && holdsTimes(it));
  const [pair] = bounds.filter((names) => names.every(isTime));
  return [
    ...survivalOffers(profiles, target, bounds.flat()),
    ...(pair ? [{ kind: 'bounds', target: pair[0], partner: pair[1] } as const] : []),
    ...(await rankingOffers(table, profiles, target, signal)),
  ];
}

function holdsTimes({ type, min = -1, max = 0, classes }: Profile): boolean {
  return type === 'number' && min >= 0 && max > min && max < MAX_DURATION && classes.length !== 2;
}

const holdsYesOrNo = ({ classes }: Profile) => classes.length === 2 && classes.every(isYesOrNo);

function survivalOffers(profiles: readonly Profile[], target: string, bounds: readonly string[]) {
  const durations = profiles.filter(
    (it) => namesDuration(it.name) && holdsTimes(it) && !bounds.includes(it.name),
  );
  const events = profiles.filter(
    (it) =>
      (it.name === target && holdsYesOrNo(it)) || (namesEvent(it.name) && it.classes.length === 2),
  );
  return events.slice(0, MAX_EVENTS).flatMap((event): Question[] => {
    // A table with several events has each one's time just before it.
    const distance = ({ name, at }: Profile) =>
      name === target && events.length === 1 ? 0 : Math.abs(event.at - 0.25 - at);
    const [time] = durations.toSorted((a, b) => distance(a) - distance(b));
    if (!time) return [];
    const positive = namesAbsence(event.name) ? event.classes.find(meansNo) : undefined;
    return [{ kind: 'survival', target: time.name, partner: event.name, positive }];
  });
}

function holdsGrades(profile: Profile): boolean {
  const { type, min = -1, max = 0, classes } = profile;
  const isGraded = type === 'number' && min >= 0 && max <= MAX_GRADE && classes.length >= 2;
  return holdsYesOrNo(profile) || (isGraded && classes.length <= max - min + 1);
}

async function rankingOffers(
  table: Table,
  profiles: readonly Profile[],
  target: string,
  signal: AbortSignal,
): Promise<Question[]> {
  const grades = profiles
    .filter((it) => holdsGrades(it) && (it.name === target || namesRelevance(it.name)))
    .sort((a, b) => Number(namesRelevance(b.name)) - Number(namesRelevance(a.name)));
  if (grades.length === 0) return [];
  const count = Math.min(SAMPLE.rows, Math.ceil(SAMPLE.cells / table.columns.length));
  const rows = await (await engine).rows(table, { count, signal });
  const offer = (grade: Profile, partner: string): Question[] => [
    { kind: 'ranking', target: grade.name, partner },
  ];
  for (const grade of grades) {
    const named = profiles.find(
      (it) => it !== grade && namesQuery(it.name) && holdsQueries(it, table.rows, rows),
    );
    if (named) return offer(grade, named.name);
    // Visits with a yes or a no come in runs too, and nobody wants those in order.
    if (!namesRelevance(grade.name) && grade.classes.length === 2) continue;
    const key = table.columns.find(
      ({ name }, at) => (at < 2 || namesIdentifier(name)) && comesInRuns(rows, name, grade.name),
    );
    if (key) return offer(grade, key.name);
  }
  return [];
}

/** Whether it has many values that repeat, as far as can be told without counting them all. */
function holdsQueries(profile: Profile, count: number, rows: readonly Cells[]): boolean {
  const { name, type, missing, levels, min = 0, max = 0 } = profile;
  const cells = new Set(rows.map((row) => cellOf(row, name)));
  const isKey = type !== 'date' && [...cells].every((it) => typeof it !== 'number' || it % 1 === 0);
  const repeats = (levels ?? max - min + 1) <= count / 2 || cells.size <= rows.length / 2;
  const isCount = /\b(count|length|duration|num|n)\b/i.test(name.replaceAll('_', ' '));
  return isKey && !isCount && missing === 0 && cells.size >= MIN_QUERIES && repeats;
}

/** Whether each of a column's values has one run of rows, within most of which the grades differ. */
function comesInRuns(rows: readonly Cells[], name: string, grade: string): boolean {
  const runs = new Map<unknown, Set<unknown>>();
  let last: unknown;
  for (const row of rows) {
    const key = cellOf(row, name);
    if (key === null || (key !== last && runs.has(key))) return false;
    runs.set(key, (runs.get(key) ?? new Set()).add(cellOf(row, grade)));
    last = key;
  }
  const mixed = [...runs.values()].filter(({ size }) => size > 1).length;
  return mixed >= Math.max(MIN_QUERIES, runs.size / 2);
}

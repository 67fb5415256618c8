/** Models of ranking, survival, several targets and offsets, and what every export must give for them. */

import assert from 'node:assert/strict';
import { assertClose } from '../support/data.mjs';
import { runQueries } from '../support/databases.mjs';
import { TASKS, taskRows, withRoles } from '../support/tasks.mjs';
import { probesFor } from './models.mjs';

const AWKWARD = ['it\'s "a" `b` \\ </script>', '"); x = 1 # é'];
const [FIRST, SECOND] = AWKWARD;

const SHORT = { rounds: 6, maxDepth: 3 };
const AUTO = { effort: 'fast', eta: 0.5, maxDepth: 2 };
const offset = 'logExposure';

/** Each kind's options, and how its rows, its table or its model differ. */
const KINDS = {
  'an offset': [{ ...TASKS.offset, ...SHORT }],
  'an offset and two classes': [{ target: 'flag', offset, ...SHORT }],
  'an offset and a range': [{ ...TASKS.offset, ...SHORT, interval: 0.8 }],
  'an offset from a formula': [
    { target: 'claims', offset: 'logYears', ignore: ['years'], ...SHORT },
    { more: (row) => ({ years: Math.exp(row.logExposure) }), add: { logYears: 'ln(years)' } },
  ],
  'an offset with an awkward name': [
    { target: 'amount', offset: FIRST, ...SHORT },
    { more: (row) => ({ [FIRST]: row.logExposure }) },
  ],
  Cox: [{ ...TASKS.cox, ...AUTO }],
  'Cox with an offset and chosen times': [
    { ...TASKS.cox, offset, ...SHORT },
    { times: [12, 0, 2.5] },
  ],
  'AFT from events': [{ ...TASKS.cox, objective: 'survival:aft', ...SHORT }, { times: [] }],
  'AFT from bounds': [{ ...TASKS.bounds, ...AUTO }, { times: [7, 30] }],
  ranking: [{ ...TASKS.ranking, ...SHORT }],
  'several amounts': [{ ...TASKS.amounts, ...AUTO }],
  'several labels': [{ ...TASKS.labels, ...AUTO }],
  'targets with awkward names, and an offset': [
    { target: AWKWARD, offset, ...SHORT },
    { more: (row) => ({ [FIRST]: row.claims, [SECOND]: row.time }) },
  ],
  'parallel trees': [{ ...TASKS.forests, ...SHORT, subsample: 0.7 }],
  'pseudo-Huber': [{ ...TASKS.huber, ...SHORT }],
  'squared log error': [{ ...TASKS.logError, ...SHORT }],
};

/** The columns of predictions by name, with null for no median. */
function columnsOf(model, rows) {
  const found = model.predictRows(rows);
  const columns = [
    ['prediction', (it) => it.value],
    ...(model.classes ? [['prediction_label', (it) => it.label]] : []),
    ...(model.targets ?? []).map(({ name }, at) => [`prediction_${name}`, (it) => it.values[at]]),
    ...(model.interval ? ['low', 'high'] : []).map((end) => [`prediction_${end}`, (it) => it[end]]),
    ...(model.times ? [['median_time', (it) => it.median ?? null]] : []),
    ...(model.times ?? []).map((time, at) => [`survival_${time}`, (it) => it.survival[at]]),
  ];
  return Object.fromEntries(columns.map(([name, of]) => [name, found.map(of)]));
}

/** A case with an offset has `gap`: rows of which one lacks it. */
export async function taskCases(ws) {
  const cases = [];
  for (const [name, [options, { more, add, times } = {}]] of Object.entries(KINDS)) {
    const all = taskRows(600).map((row) => ({ ...row, ...more?.(row) }));
    const table = await ws.table(all);
    const trained = await ws.train(
      add ? await ws.transform(table, { add }) : table,
      // With a number of rounds, only validation rows give a survival curve.
      { ...withRoles(options), ...(options.event && options.rounds && { validation: table }) },
    );
    const model = times ? trained.withTimes(times) : trained;
    const needed = add ? 'years' : model.offset;
    const rows = probesFor(model, all, 60).filter((row) => row[needed] !== null);
    const gap = needed && [rows[0], { ...rows[1], [needed]: null }];
    cases.push({ name, model, rows, gap, expected: columnsOf(model, rows) });
  }
  return cases;
}

export function assertColumns(found, expected) {
  assert.deepEqual(Object.keys(found), Object.keys(expected));
  for (const [name, cells] of Object.entries(expected)) {
    if (/^(median_time|prediction_label)$/.test(name)) assert.deepEqual(found[name], cells);
    else assertClose(cells, found[name]);
  }
}

export async function checkTasksInSql(t, database, dialect, cases) {
  const jobs = cases.flatMap(({ model, rows, gap }) => {
    const query = model.toSql({ from: 't', dialect, columns: [] });
    return (gap ? [rows, gap] : [rows]).map((rows) => ({ query, rows }));
  });
  const answers = await runQueries(database, jobs);
  for (const { name, gap, expected } of cases) {
    const [{ error, names, rows }, refusal] = answers.splice(0, gap ? 2 : 1);
    await t.test(name, () => {
      assert.equal(error, undefined);
      const columns = names.map((it, at) => [it, rows.map((row) => row[at])]);
      assertColumns(Object.fromEntries(columns), expected);
      if (gap) assert.match(refusal.error ?? 'no error', /needs a number, as it is the offset/);
    });
  }
}

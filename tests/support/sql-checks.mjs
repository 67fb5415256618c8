/** What every dialect's SQL must do in its own database. */

import assert from 'node:assert/strict';
import { assertClose } from './data.mjs';
import { runQueries } from './databases.mjs';
import { awkwardPolicy, edgeCases } from './policies.mjs';
import { cellCases } from './sql-cells.mjs';

/** A row's columns of predictions, from what `predictRow` gives. */
function columnsOf(model, { value, label, probabilities, values = [], low, high }) {
  if (model.classes?.length === 2) return [value, label];
  if (model.classes) return [label, ...probabilities];
  return [value, ...values, ...(low === undefined ? [] : [low, high])];
}

/** @returns {number} the worst error */
export function assertPredicts(model, rows, answer, kept = 0) {
  assert.equal(answer.error, undefined);
  assert.equal(answer.rows.length, rows.length);
  let worst = 0;
  for (const [at, row] of rows.entries()) {
    const [expected, found] = [
      columnsOf(model, model.predictRow(row)),
      answer.rows[at].slice(kept),
    ];
    const message = `${JSON.stringify(row).slice(0, 400)} gives ${found}, not ${expected}`;
    assert.equal(found.length, expected.length, message);
    for (const [column, value] of expected.entries()) {
      if (typeof value === 'string') assert.equal(found[column], value, message);
      else {
        assert.equal(typeof found[column], 'number', message);
        worst = Math.max(worst, Math.abs(found[column] - value) / Math.max(1, Math.abs(value)));
        assert.ok(worst <= 1e-5, message);
      }
    }
  }
  return worst;
}

function modelChecks(models, dialect) {
  return models.map(({ name, model, rows }) => ({
    name,
    rows,
    query: model.toSql({ from: 't', dialect }),
    check(answer, t) {
      const names = Object.keys(rows[0]);
      const worst = assertPredicts(model, rows, answer, names.length);
      assert.deepEqual(answer.names.slice(0, names.length + 1), [...names, 'prediction']);
      assert.deepEqual(
        answer.rows.map((row) => row.slice(0, names.length)),
        rows.map((row) => names.map((it) => row[it])),
      );
      t.diagnostic(`${name}: off by ${worst.toExponential(1)}, ${answer.seconds.toFixed(2)} s`);
    },
  }));
}

function cellChecks(cells, dialect, engine) {
  return cells
    .filter(({ except = [] }) => !except.includes(engine))
    .map(({ name, model, rows, meant = rows, options, error, names, ...table }) => ({
      name,
      rows,
      ...table,
      query: model.toSql({ from: table.table ?? 't', dialect, columns: [], ...options }),
      check(answer) {
        if (error) return assert.match(answer.error ?? `It gave ${answer.rows}.`, error);
        assertPredicts(model, meant, answer, names?.indexOf('prediction'));
        const allowed = (name) => (engine === 'spark' ? name.replace('$', '_') : name);
        if (names) assert.deepEqual(answer.names, names.map(allowed));
      },
    }));
}

function policyChecks(policies, dialect) {
  return policies.map(({ tree, rows, types }) => ({
    name: `a policy on ${types?.c ?? 'awkward names'}: ${tree.toRules().split('\n')[0]}`,
    rows,
    types,
    query: `SELECT ${tree.toSql({ dialect })} FROM t`,
    check: (answer) =>
      assert.deepEqual(
        answer.error ?? answer.rows.flat(),
        rows.map((row) => tree.choose(row).action),
      ),
  }));
}

/** The models, cells and policies that `checkDialect` tries. */
export async function sqlCases(ws, models) {
  for (const { model, rows } of models.slice(0, 3)) {
    const { values } = await ws.predict(model, await ws.table(rows));
    const each = model
      .predictRows(rows)
      .flatMap((it) => (model.outputs > 1 ? it.probabilities : it.value));
    assertClose(values, each, 0);
  }
  const edges = (await edgeCases(ws)).map(({ tree, type, cells }) => ({
    tree,
    rows: cells.map((c) => ({ c })),
    types: { c: { 'DOUBLE PRECISION': 'double', 'VARCHAR(40)': 'text' }[type] ?? type },
  }));
  return { models, cells: await cellCases(ws), policies: [await awkwardPolicy(ws), ...edges] };
}

export async function checkDialect(t, database, dialect, { models, cells, policies }) {
  const checks = [
    ...modelChecks(models, dialect),
    ...cellChecks(cells, dialect, database.engine),
    ...policyChecks(policies, dialect),
  ];
  const answers = await runQueries(database, checks);
  for (const [at, { name, check }] of checks.entries())
    await t.test(name, () => check(answers[at], t));
}

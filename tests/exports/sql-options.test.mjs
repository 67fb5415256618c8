import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { after, test } from 'node:test';
import { Model, openWorkspace } from 'sherwood-ml';
import { failure } from '../support/data.mjs';
import { modelOf } from '../support/sql-cells.mjs';

const ws = await openWorkspace();
after(() => ws.close());
const stored = (path) => Model.load(readFileSync(new URL(`../formats/${path}`, import.meta.url)));
const model = await stored('model-v2/quantiles.json');

test("a table's name is always quoted", () => {
  for (const [from, dialect, written] of [
    ['shop.my orders', undefined, '"shop"."my orders"'],
    [['a.b', 'c"d'], 'postgres', '"a.b"."c""d"'],
    ['(SELECT 1); --', 'sqlite', '"(SELECT 1); --"'],
    ['a`b', 'spark', '`a``b`'],
    ['my-project.shop.a`b\\', 'bigquery', '`my-project`.`shop`.`a\\`b\\\\`'],
  ]) {
    assert.ok(model.toSql({ from, dialect }).includes(`\nFROM ${written} AS source`), written);
  }
});

test('bad options are refused by name', () => {
  for (const from of [undefined, '', 'shop.', [], [1], {}, { query: 1 }]) {
    assert.throws(() => model.toSql({ from }), failure('bad-parameter', /^from must/));
  }
  for (const [options, mention] of [
    [{ columns: 'id' }, /^columns must/],
    [{ dialect: 'oracle' }, /duckdb.*spark.*"oracle"/],
    [{ dialect: 'constructor' }, /^dialect must/],
  ]) {
    assert.throws(() => model.toSql({ from: 't', ...options }), failure('bad-parameter', mention));
  }
});

test("BigQuery's columns have names that it allows", () => {
  assert.match(model.toSql({ from: 't', dialect: 'bigquery' }), /AS `prediction_0_\d+`/);
});

test('what SQL cannot hold is refused, with the way out', async () => {
  const words = await stored('model-v3/words.json');
  assert.throws(() => words.toSql({ from: 't' }), failure('unsupported-model', /text: false/));
  const odd = await modelOf(ws, ['a\0v1', 'b']);
  assert.throws(
    () => odd.toSql({ from: 't' }),
    failure('unsupported-model', /u0000.*toJavaScript/),
  );

  const rows = Array.from({ length: 4000 }, (_, x) => ({ x: x / 7, y: x + 99 * Math.sin(x) }));
  const options = { target: 'y', rounds: 8, lambda: 0, maxDepth: 30, treeMethod: 'exact' };
  const large = await ws.train(await ws.table(rows), options);
  assert.throws(
    () => large.toSql({ from: 't', dialect: 'bigquery' }),
    failure('too-large', /characters.*bigquery.*rounds.*toPython/),
  );
  const columns = Array.from({ length: 1664 }, (_, at) => `c${at}`);
  assert.throws(
    () => model.toSql({ from: 't', dialect: 'postgresql', columns }),
    failure('too-large', /columns.*postgresql/),
  );
});

import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { Model, openWorkspace } from 'sherwood-ml';
import { assertClose, failure } from '../../support/data.mjs';
import { TASKS, taskRows, withRoles } from '../../support/tasks.mjs';

const ws = await openWorkspace();
after(() => ws.close());
const rows = taskRows(3000);
const table = await ws.table(rows);
const options = withRoles(TASKS.offset);
const model = await Model.load((await ws.train(table, options)).save());

test('twice the exposure gives twice the claims, and the total is right', async () => {
  assert.deepEqual([model.objective, model.offset], ['count:poisson', 'logExposure']);
  const at = (row, exposure) => model.predictRow({ ...row, logExposure: Math.log(exposure) }).value;
  const some = rows.slice(0, 40);
  assertClose(
    some.map((row) => at(row, 2)),
    some.map((row) => 2 * at(row, 1)),
  );
  const { values } = await ws.predict(model, table);
  assertClose(
    values.slice(0, 40),
    some.map((row) => model.predictRow(row).value),
  );
  assertClose(
    [values.reduce((a, b) => a + b)],
    [rows.reduce((sum, it) => sum + it.claims, 0)],
    0.02,
  );
});

test('an offset explains only how far it is from the usual one', () => {
  const logExposure = rows.reduce((sum, it) => sum + it.logExposure, 0) / rows.length;
  const { contributions } = model.explainRow({ ...rows[0], logExposure: logExposure + 1 });
  assertClose([contributions.find(({ column }) => column === 'logExposure').contribution], [1]);
});

test('the baseline knows the offset, so the offset alone wins nothing', async () => {
  const noise = taskRows(3000, 5);
  const unrelated = noise.map((row, at) => ({
    ...row,
    size: rows[at].size,
    age: rows[at].age,
    claims: Math.floor(20 * Math.exp(row.logExposure) * rows[at].fine),
  }));
  const { assessment } = await ws.train(await ws.table(unrelated), options);
  assert.equal(assessment.baseline, 'offset');
  assert.notEqual(assessment.verdict, 'better');
});

test('a row with no offset is neither learned from nor predicted', async () => {
  const gap = await ws.table(rows.map((it, at) => (at === 5 ? { ...it, logExposure: null } : it)));
  await assert.rejects(ws.train(gap, options), failure('bad-value', /row index 5.*"logExposure"/));
  await assert.rejects(ws.predict(model, gap), failure('bad-value', /"logExposure"/));
  assert.throws(() => model.predictRow({ size: 1 }), failure('bad-value', /"logExposure".*offset/));
  await assert.rejects(
    ws.train(table, { ...options, target: 'grade' }),
    failure('bad-parameter', /offset/),
  );
});

test('an exposure that is no logarithm is warned of', async () => {
  const raw = await ws.table(rows.map((it) => ({ ...it, exposure: Math.exp(it.logExposure) })));
  const { warnings } = await ws.train(
    raw,
    withRoles({ target: 'claims', offset: 'exposure', rounds: 1 }),
  );
  assert.ok(warnings.some(({ code }) => code === 'unlogged-offset'));
});

test('an exposure too large to be a logarithm is refused', async () => {
  const raw = await ws.table(
    rows.map((it) => ({ ...it, holders: 900 * Math.exp(it.logExposure) })),
  );
  const settings = withRoles({ target: 'claims', offset: 'holders', objective: 'count:poisson' });
  await assert.rejects(ws.train(raw, settings), failure('bad-value', /"holders".*logarithm/));
});

test('a target that is a logarithm too, whatever its name, has the offset added to it', async () => {
  const own = await ws.table(
    rows.map(({ size, fine, logExposure }) => ({
      fine,
      logArea: logExposure + 4,
      value: logExposure + 12 + fine + size / 1e3,
    })),
  );
  const { objective, assessment } = await ws.train(own, {
    target: 'value',
    offset: 'logArea',
    effort: 'fast',
  });
  assert.deepEqual([objective, assessment.metrics.r2.value > 0.99], ['reg:squarederror', true]);
});

test('an exposure is no feature, but the columns of an earlier tariff are', async () => {
  const plain = await ws.table(
    rows.map(({ size, fine, claims }) => ({ years: size + 6, fine, claims })),
  );
  for (const [base, names] of [
    ['ln(years)', ['fine', 'base']],
    ['ln(years) + fine', ['years', 'fine', 'base']],
  ]) {
    const { columns } = await ws.train(await ws.transform(plain, { add: { base } }), {
      target: 'claims',
      offset: 'base',
      rounds: 1,
    });
    assert.deepEqual(
      columns.map(({ name }) => name),
      names,
    );
  }
});

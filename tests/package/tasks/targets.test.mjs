import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { Model, openWorkspace } from 'sherwood-ml';
import { assertClose, failure } from '../../support/data.mjs';
import { TASKS, taskRows, withRoles } from '../../support/tasks.mjs';

const ws = await openWorkspace();
after(() => ws.close());
const rows = taskRows(2000).map((row, at) =>
  at % 9 ? row : { ...row, claims: null, click: null },
);
const [table, fresh] = [await ws.table(rows), await ws.table(taskRows(300, 2))];
const outputOf = ({ values }, output) => values.filter((_, at) => at % 2 === output);

for (const [kind, task] of [
  ['amounts', 'regression'],
  ['labels', 'multilabel'],
]) {
  test(`each of several ${kind} is predicted and assessed as it would be alone`, async () => {
    const names = TASKS[kind].target;
    const model = await Model.load((await ws.train(table, withRoles(TASKS[kind]))).save());
    assert.deepEqual([model.task, model.targets.map(({ name }) => name)], [task, names]);
    const [together, assessed] = [await ws.predict(model, fresh), await ws.assess(model, fresh)];
    for (const [output, target] of names.entries()) {
      const alone = await ws.train(table, withRoles({ target, objective: model.objective }));
      assertClose(outputOf(together, output), (await ws.predict(alone, fresh)).values);
      assert.deepEqual(model.assessment.targets[output].metrics, alone.assessment.metrics);
      assert.deepEqual(assessed.targets[output].metrics, (await ws.assess(alone, fresh)).metrics);
    }
  });
}

test("a snapshot keeps each target's held-out rows", async (t) => {
  const model = await ws.train(table, withRoles({ ...TASKS.amounts, effort: 'fast' }));
  const [from, to] = [await openWorkspace(), await openWorkspace()];
  t.after(() => Promise.all([from.close(), to.close()]));
  await from.set('model', model);
  await to.restore(await from.save());
  const found = await to.errors(await to.get('model'), await to.table(rows), { target: 'claims' });
  assert.equal(found.heldOut, true);
  assert.deepEqual(found, await ws.errors(model, table, { target: 'claims' }));
});

test('a yes-and-no target says which value its probability is of', async () => {
  const model = await ws.train(table, withRoles({ ...TASKS.labels, rounds: 2 }));
  assert.deepEqual(model.targets, [
    { name: 'flag', positive: 'yes' },
    { name: 'click', positive: '1' },
  ]);
});

test("a target's unit does not change which columns matter", async () => {
  const own = await ws.table(
    rows.map(({ size, fine }) => ({ size, fine, large: size * 1e4, small: fine })),
  );
  const model = await ws.train(own, { target: ['large', 'small'], rounds: 20 });
  for (const all of [model.importance(), await ws.importance(model, own)])
    assertClose(
      all.map(({ share }) => share),
      [0.5, 0.5],
      0.02,
    );
});

test('targets that do not go together are named', async () => {
  for (const [options, code, mention] of [
    [{ target: ['amount', 'flag'] }, 'bad-target', /"flag" does not fit/],
    [{ target: ['flag', 'grade'] }, 'bad-target', /"grade" does not fit/],
    [{ target: ['amount', 'amount'] }, 'bad-parameter', /twice/],
    [{ target: ['amount', 'Claims'] }, 'unknown-column', /Did you mean "claims"/],
    [{ target: ['Amount', 'Claims'] }, 'unknown-column', /Did you mean "amount"/],
    [{ ...TASKS.amounts, interval: 0.9 }, 'bad-parameter', /interval/],
    [{ target: ['time', 'lower'], event: 'ended' }, 'bad-parameter', /survival/],
  ])
    await assert.rejects(ws.train(table, options), failure(code, mention));
  const from = await ws.train(table, withRoles({ ...TASKS.amounts, rounds: 1 }));
  await assert.rejects(
    ws.train(table, { from, target: ['claims', 'amount'], rounds: 1 }),
    failure('bad-parameter', /"amount" where/),
  );
  await assert.rejects(ws.tune(table, TASKS.amounts), failure('bad-parameter', /one target/));
});

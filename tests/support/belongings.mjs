import { Bandit, LinearModel, QuantileSketch } from 'sherwood-ml';
import { aimedAt, simulatedRows } from './data.mjs';

const ROW = simulatedRows(1, 9)[0];
const EVENT = { context: { hour: 9 }, actions: ['news', 'sport'] };

/** Puts a value of every kind in a workspace. */
export async function furnish(ws) {
  const rows = simulatedRows(200).map((row, at) => ({ ...row, day: `2024-02-${10 + (at % 9)}` }));
  const table = await ws.table(rows, { name: 'rows' });
  await ws.readTable({ text: '1 3:0.5\n0 1:2 7:1\n' }, { name: 'sparse', format: 'libsvm' });
  const design = { action: 'flag', reward: 'weight', probability: 'uniform' };
  const trial = await ws.logFromTable(table, {
    ...design,
    ignore: ['amount', 'grade'],
    name: 'trial',
  });
  const events = (at) =>
    `shared |U u${at % 3}\n0:${at % 2}:0.5 |A a\n|A b\n\nshared |U u1\n|A a\n1:0:0.5 |A b\n\n`;
  await ws.readLog(
    { text: Array.from({ length: 30 }, (_, at) => events(at)).join('') },
    { name: 'events' },
  );
  const model = await ws.train(table, aimedAt('flag', { rounds: 3, validation: 0.25 }));
  const [bandit, linear] = [await Bandit.create({ seed: 1 }), await LinearModel.create('--quiet')];
  for (const index of [0, 1, 0, 1])
    bandit.learn({ ...EVENT, index, probability: 0.5, reward: index });
  linear.learn('2 | x:1');
  const sketch = await QuantileSketch.create();
  sketch.add([1, 2, 3, 10]);
  await ws.set('model', model, { output: true });
  await ws.set('small', [bandit, linear, [sketch, (await ws.findPolicy(trial)).tree]]);
  await ws.set('pair', [table, model]);
}

/** What those values say when they are used, as plain data. */
export async function testify(ws) {
  const [table, sparse, trial, events, model, [bandit, linear, [sketch, policy]]] =
    await Promise.all(
      ['rows', 'sparse', 'trial', 'events', 'model', 'small'].map((name) => ws.get(name)),
    );
  const said = {
    names: ws.list().map(({ name, kind, output }) => [name, kind, output]),
    count: ws.memory().count,
    columns: table.columns,
    rows: [await ws.rows(table, { count: 3 }), await ws.rows(sparse)],
    estimates: [
      (await ws.evaluate(trial, { action: 'yes' })).ips.value,
      (await ws.evaluate(events, 'uniform')).ips.value,
      (await ws.evaluate(events, await Bandit.create())).snips.value,
    ],
    model: [model.predictRow(ROW), model.assessment.rows],
    small: [
      bandit.predict(EVENT),
      linear.predict('| x:1'),
      sketch.quantile(0.5),
      policy.choose(ROW),
    ],
  };
  return JSON.parse(JSON.stringify(said));
}

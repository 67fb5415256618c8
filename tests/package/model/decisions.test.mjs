/** From a score to a decision: thresholds, ranks and reasons. */

import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { Model, openWorkspace } from 'sherwood-ml';
import { Model as SmallModel } from 'sherwood-ml/predict';
import { assertClose, failure, toCsv } from '../../support/data.mjs';
import { randomSource } from '../../support/random.mjs';

const ws = await openWorkspace();
after(() => ws.close());

/** Simulated loans, of which about a tenth go bad. The rarer class sorts first. */
function loans(count, seed) {
  const { uniform, below } = randomSource(`loans ${seed}`);
  return Array.from({ length: count }, () => {
    const [debt, income, home] = [uniform(), uniform(), ['own', 'rent'][below(2)]];
    const odds = Math.exp(5 * debt - 2 * income + (home === 'rent') - 5);
    return { debt, income, home, outcome: uniform() < odds / (1 + odds) ? 'bad' : 'good' };
  });
}

const [rows, fresh] = [loans(6000, 1), loans(20_000, 2)];
const [table, freshTable] = [await ws.table(rows), await ws.table(fresh)];
const model = await ws.train(table, { target: 'outcome', effort: 'fast' });
const penguins = await ws.readTable('www/samples/penguins.csv');
const islands = await ws.train(penguins, { target: 'island', rounds: 10, validation: 0.3 });

async function outcomeOf(decided, missCost, falseAlarmCost) {
  const { labels } = await ws.predict(decided, freshTable);
  const costs = fresh.map(({ outcome }, at) =>
    labels[at] === outcome ? 0 : outcome === 'bad' ? missCost : falseAlarmCost,
  );
  const mean = (values) => values.reduce((a, b) => a + b) / fresh.length;
  const deviation = Math.sqrt(mean(costs.map((it) => it * it)) - mean(costs) ** 2);
  return { cost: mean(costs), deviation, share: mean(labels.map((it) => Number(it === 'bad'))) };
}

test('the chosen threshold costs on new rows what it promised, and about as little as any', async () => {
  for (const [missCost, falseAlarmCost] of [
    [200, 10],
    [5, 1],
    [1, 1],
  ]) {
    const choice = model.chooseThreshold({ missCost, falseAlarmCost });
    const { cost, deviation } = await outcomeOf(
      model.withThreshold(choice),
      missCost,
      falseAlarmCost,
    );
    const ideal = await outcomeOf(
      model.withThreshold(falseAlarmCost / (missCost + falseAlarmCost)),
      missCost,
      falseAlarmCost,
    );
    assert.equal(choice.label, 'bad');
    assert.ok(cost < 1.05 * ideal.cost, `${cost} against ${ideal.cost}`);
    const error = deviation * Math.sqrt(1 / rows.length + 1 / fresh.length);
    assert.ok(Math.abs(cost - choice.cost) < 3 * error, `${cost} against ${choice.cost}`);
    assert.equal(choice.cost, Math.min(...choice.curve.map((it) => it.cost)));
    const share = rows.filter((it) => it.outcome === 'bad').length / rows.length;
    assertClose(
      [choice.baselineCost, choice.gain],
      [Math.min(share * missCost, (1 - share) * falseAlarmCost), choice.baselineCost - choice.cost],
    );
  }
});

test('a capacity is filled and not passed, and costs may leave some of it unused', async () => {
  for (const share of [0.02, 0.3]) {
    const choice = model.chooseThreshold({ share });
    assert.ok(
      choice.share <= share && choice.share > share - 0.01 && choice.lift > 2,
      `${choice.share}`,
    );
    assert.ok(
      Math.abs((await outcomeOf(model.withThreshold(choice), 1, 0)).share / share - 1) < 0.25,
    );
  }
  assert.ok(model.chooseThreshold({ share: 0.5, missCost: 1, falseAlarmCost: 1 }).share < 0.1);
  assert.equal(model.chooseThreshold({ missCost: 0, falseAlarmCost: 1 }).share, 0);
});

test('each point of the curve flags the rows that it counts', async () => {
  const some = await ws.table(fresh.slice(0, 1000));
  const { curve } = model.chooseThreshold({ assessment: await ws.assess(model, some) });
  const chances = Array.from((await ws.predict(model, some)).values, (good) => 1 - good);
  for (const { probability, truePositives, falsePositives } of curve) {
    const extra = chances.filter((it) => it >= probability).length - truePositives - falsePositives;
    assert.ok(extra >= 0 && extra <= 3, `${extra} at ${probability}`);
  }
  assert.deepEqual([curve[0].share, curve.at(-1).share], [0, 1]);
});

test('a threshold holds in rows, tables, files, saved models and more rounds, until it is removed', async () => {
  const some = fresh.slice(0, 500);
  const decided = model.withThreshold(0.1);
  const expected = model
    .predictRows(some)
    .map(({ probabilities: [bad] }) => (bad >= 0.1 ? 'bad' : 'good'));
  await ws.set('decided', decided);
  for (const each of [
    decided,
    await Model.load(decided.save()),
    await SmallModel.load(decided.save('ubj')),
    await ws.readModel(decided.save()),
    await ws.get('decided'),
  ]) {
    assert.deepEqual(each.threshold, { label: 'bad', probability: 0.1 });
    assert.deepEqual(
      each.predictRows(some).map(({ label }) => label),
      expected,
    );
    assert.deepEqual((await ws.predict(each, await ws.table(some))).labels, expected);
  }
  const chunks = [];
  await ws.predictFile(decided, { text: toCsv(some) }, { write: (bytes) => chunks.push(bytes) });
  assert.deepEqual(String(Buffer.concat(chunks)).match(/\w+$/gm).slice(1), expected);
  assert.deepEqual(
    (await ws.train(table, { from: decided, rounds: 1 })).threshold,
    decided.threshold,
  );
  assert.equal(model.threshold, undefined);
  assert.deepEqual(decided.withThreshold(null).save(), model.save());
});

test('of several classes, a row below the threshold gets the likeliest of the rest', async () => {
  const decided = islands.withThreshold({ label: 'Biscoe', probability: 0.9 });
  for (const row of await ws.rows(penguins, { count: 344 })) {
    const {
      label,
      value,
      probabilities: [biscoe, dream, torgersen],
    } = decided.predictRow(row);
    const expected =
      biscoe >= 0.9
        ? ['Biscoe', biscoe]
        : dream >= torgersen
          ? ['Dream', dream]
          : ['Torgersen', torgersen];
    assert.deepEqual([label, value], expected);
  }
});

test('what makes no threshold is refused by name', async () => {
  const number = await ws.train(table, { target: 'debt', rounds: 1 });
  for (const [call, mention] of [
    [() => model.withThreshold(30), /from 0 to 1, not 30/],
    [() => model.withThreshold(), /from 0 to 1/],
    [() => model.withThreshold({ label: 'ugly', probability: 0.3 }), /not ugly/],
    [() => islands.withThreshold(0.3), /Give a label/],
    [() => number.withThreshold(0.3), /probabilities of classes/],
    [() => model.chooseThreshold({ missCost: 5 }), /both missCost and falseAlarmCost/],
    [() => model.chooseThreshold({ missCost: -1, falseAlarmCost: 1 }), /from 0 up/],
    [() => model.chooseThreshold({ share: 20 }), /from 0 to 1/],
    [() => model.chooseThreshold({ label: 'good' }), /no scores of the class "good"/],
  ]) {
    assert.throws(call, failure('bad-parameter', mention));
  }
});

test('rows are ranked by the class that matters, or by the one that is named', async () => {
  const descending = (values) => [...values.keys()].sort((a, b) => values[b] - values[a]);
  const { values } = await ws.predict(model, table);
  assert.deepEqual([...(await ws.rank(model, table))], descending(values.map((it) => -it)));
  assert.deepEqual([...(await ws.rank(model, table, { label: 'good' }))], descending(values));
  const dream = (await ws.predict(islands, penguins)).values.filter((_, at) => at % 3 === 1);
  assert.deepEqual([...(await ws.rank(islands, penguins, { label: 'Dream' }))], descending(dream));
  await assert.rejects(ws.rank(islands, penguins), failure('bad-parameter', /as label/));
});

test('reasons are the largest SHAP values, turned towards the class that matters', async () => {
  const chosen = (await ws.rank(model, table)).slice(0, 30);
  const found = await ws.reasons(model, table, { rows: chosen, count: 2 });
  for (const [at, row] of chosen.entries()) {
    const expected = model
      .explainRow(rows[row])
      .contributions.sort((a, b) => Math.abs(b.contribution) - Math.abs(a.contribution))
      .slice(0, 2);
    assert.deepEqual(
      found[at].map(({ column }) => column),
      expected.map(({ column }) => column),
    );
    assertClose(
      found[at].map((it) => it.contribution),
      expected.map((it) => -it.contribution),
    );
    assert.equal(
      found[at][0].text,
      `debt is ${rows[row].debt}, which raises the chance that outcome is bad`,
    );
  }
  const mass = await ws.train(penguins, { target: 'body_mass_g', rounds: 20 });
  const texts = (await ws.reasons(mass, penguins, { count: 9 }))[3].map(({ text }) => text);
  assert.ok(
    texts.includes('species is Adelie, which lowers the predicted body_mass_g'),
    `${texts}`,
  );
  assert.ok(
    texts.some((it) => it.startsWith('sex is missing, which ')),
    `${texts}`,
  );
  const [[gentoo]] = await ws.reasons(islands, penguins, { rows: [200] });
  assert.equal(gentoo.text, 'species is Gentoo, which raises the chance that island is Biscoe');
  await assert.rejects(
    ws.reasons(model, table, { rows: [6000] }),
    failure('bad-parameter', /below 6000/),
  );
});

test('copies with other thresholds stay apart in the worker, and outlive one another', async () => {
  const rows = await ws.table(
    Array.from({ length: 60 }, (_, x) => ({ x, y: x % 7 < 2 ? 'a' : 'b' })),
  );
  const first = await ws.train(rows, { target: 'y', positive: 'a', rounds: 2 });
  const [all, none] = [first.withThreshold(0), first.withThreshold(1)];
  const plain = all.withThreshold(null);
  const file = first.save();
  first.dispose();
  first.dispose();
  for (const [copy, label] of [
    [all, 'a'],
    [none, 'b'],
  ]) {
    const { worst } = await ws.errors(copy, rows, { count: 60 });
    assert.deepEqual([...new Set(worst.map(({ predicted }) => predicted))], [label]);
    assert.equal(copy.predictRow({ x: 1 }).label, label);
    copy.dispose();
  }
  assert.deepEqual([plain.threshold, plain.save()], [undefined, file]);
});

/** Groups and times as users write them, and columns that only look like them. */

import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { openWorkspace } from 'sherwood-ml';
import { randomSource } from '../../support/random.mjs';
import { simulate } from '../../support/structures.mjs';

const ws = await openWorkspace({ threads: 1 });
after(() => ws.close());

const train = async (rows) => ws.train(await ws.table(rows), { target: 'y' });
const range = (count, make) => Array.from({ length: count }, (_, row) => make(row));
const day = (at) => new Date(Date.UTC(2021, 0, 1 + at)).toISOString().slice(0, 10);

test('a random walk is split by time, however its time is written', async () => {
  const { train: rows } = simulate('walk', 300, 1);
  for (const stamp of [
    (at) => ({ q: Number(day(at).replaceAll('-', '')) }),
    (at) => ({ q: 1.6e9 + 86_400 * at + ((at * at) % 997) }),
    (at) => ({ date: 44_000 + at + 2 * Math.floor(at / 5) }),
    (at) => ({ q: `${1950 + (at >> 2)}Q${1 + (at % 4)}` }),
    (at) => ({ year: 2021 + Math.floor(at / 156), month: 1 + (Math.floor(at / 13) % 12) }),
    (at) => ({ year: 2020 + Math.floor(at / 75) }),
    (at) => ({ date: at % 7 ? day(at) : null }),
  ]) {
    const stamped = rows.map(({ date, ...row }, at) => ({ ...stamp(at), ...row }));
    const { split, verdict } = (await train(randomSource('order').shuffled(stamped))).assessment;
    assert.equal(split.time, Object.keys(stamp(0))[0], String(stamp));
    assert.notEqual(verdict, 'better', String(stamp));
  }
});

test('patients do not flatter a model, however they are named', async () => {
  const { train: rows } = simulate('patients', 800, 1, 8);
  for (const idOf of [
    () => ({}),
    (id) => ({ c0: (Math.sin(id.slice(1)) * 1000).toFixed(3) }),
    (id, at) => ({ buyer: at < 240 ? 'guest' : id }),
    (id, at) => ({ patient_id: at % 3 ? id : null }),
    (id) => ({ county_patient_id: id }),
  ]) {
    const named = rows.map(({ patient, ...row }, at) => ({ ...idOf(patient, at), ...row }));
    const { metrics, verdict } = (await train(named)).assessment;
    assert.ok(verdict !== 'better' && metrics.auc.value < 0.65, `${idOf}: ${metrics.auc.value}`);
  }
});

test('a running number with gaps is an identifier', async () => {
  const { train: rows } = simulate('sorted-classes', 300, 1, 1);
  const model = await train(
    rows.map(({ id, ...row }) => ({ ticket: 6 * id + ((id * id) % 5), ...row })),
  );
  assert.ok(model.columns.every(({ name }) => name !== 'ticket'));
});

test('a quantity or a short list of codes is learned from, on a random split', async () => {
  const random = randomSource('plain');
  for (const make of [
    (at) => ({ dose: Math.floor(at / 10), y: at / 50 }),
    (at) => ({ rank: at + 1, y: at / 50 }),
    (at) => ({ payment_method_id: 1 + (at % 7), y: ((at % 7) * 7) % 5 }),
    (at) => ({ refund: at % 3 ? 0 : (1 + random.uniform()).toFixed(2), y: at % 3 ? 0 : 4 }),
  ]) {
    const rows = range(300, make).map((row) => ({
      ...row,
      x: random.normal(),
      y: row.y + random.normal(),
    }));
    const { split, verdict } = (await train(rows)).assessment;
    assert.deepEqual([split.kind, verdict], ['random', 'better'], String(make));
  }
});

test("a log's users may be long numbers in JSON, or numbered flags", async () => {
  for (const [group, line] of [
    ['userId', (user, label) => JSON.stringify({ _label: label, userId: 1234567000 + user })],
    ['user', (user, label) => `${label} | user_${user} mobile`],
  ]) {
    const lines = range(900, (at) => line(at % 60, `${1 + (at % 2)}:${(at % 60) % 7}:0.5`));
    const log = await ws.readLog({ text: lines.join('\n') });
    assert.deepEqual([log.group, log.groups], [group, 60]);
  }
});

import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { setImmediate, setTimeout } from 'node:timers/promises';
import { Bandit, Decider } from 'sherwood-ml';
import { root } from '../../../pkg-config/shell.mjs';
import { failure, scratchFolder } from '../../support/data.mjs';
import { randomSource } from '../../support/random.mjs';
import { ageSite, deciders, logLines, mapStore, TOPICS } from '../../support/site.mjs';

const EVENT = { context: { device: 'phone' }, actions: TOPICS };
const small = await Bandit.create({ bits: 8 });
const rewardsOf = async (decider) =>
  (await logLines(decider)).map((it) => [it.EventId, it._reward]);

test('a reward counts after a reload, and the model is as it was', async () => {
  const clock = deciders({ store: scratchFolder() });
  const [first, site] = [await clock.open(), ageSite('reload')];
  for (; clock.time < 500; clock.time++)
    first.reward(first.choose(site.visit().event).eventId, clock.time % 2);
  const [{ eventId }, saved] = [first.choose(EVENT), first.save()];
  await first.close();
  const second = await clock.open();
  assert.deepEqual(second.save(), saved);
  second.reward(eventId, 7);
  clock.time += 101;
  assert.deepEqual((await rewardsOf(second)).at(-1), [eventId, 7]);
  assert.deepEqual([second.stats().learned, clock.errors], [501, []]);
  await second.close();
});

test("a tab that learned a decision without another tab's reward learns it again with that", async () => {
  const clock = deciders({ store: mapStore() });
  const [one, other] = [await clock.open(), await clock.open()];
  const { eventId } = one.choose(EVENT);
  other.reward(eventId, 1);
  await other.flush();
  clock.time = 150;
  assert.deepEqual([one.stats().learned, one.stats().rewards], [1, 0]);
  await one.flush();
  await other.flush();
  assert.deepEqual(await rewardsOf(one), [[eventId, 1]]);
  assert.deepEqual([one.save(), one.stats()], [other.save(), other.stats()]);
});

test('a decider that is idle hears what another stores in its folder', async () => {
  const clock = deciders({ store: scratchFolder() });
  const [one, other] = [await clock.open(), await clock.open()];
  one.choose(EVENT);
  for (let wait = 0; wait < 1000 && other.stats().decisions === 0; wait++) await setTimeout(10);
  assert.equal(other.stats().decisions, 1);
  await Promise.all([one.close(), other.close()]);
});

for (let seed = 0; seed < 12; seed++) {
  test(`tabs that race, fail and die learn each stored decision once (${seed})`, async () => {
    const [random, values, clock] = [
      randomSource(`race ${seed}`),
      new Map(),
      deciders({ from: small, rewardWindow: 30 }),
    ];
    const [made, promised] = [new Map(), new Map()];
    async function live() {
      let isDead = false;
      const fate = async () => {
        for (let turns = random.below(4); turns > 0; turns--) await setImmediate();
        isDead ||= random.uniform() < 0.002;
        if (isDead || random.uniform() < 0.03) throw new Error('no disk');
      };
      // A call may also fail after it has done its work.
      const inner = mapStore(values, fate);
      const store = { ...inner, add: (...args) => inner.add(...args).finally(fate) };
      const [decider, unconfirmed] = [await clock.open({ store }), new Map()];
      while (!isDead && made.size < 1500) {
        for (let count = random.below(5); count >= 0; count--, clock.time++) {
          const [{ eventId }, reward] = [decider.choose(EVENT), random.below(3)];
          for (let click = 0; click < reward; click++) decider.reward(eventId, 1);
          for (const map of [made, unconfirmed]) map.set(eventId, reward);
        }
        if (
          !(await decider.flush().then(
            () => true,
            () => false,
          ))
        )
          continue;
        for (const entry of unconfirmed) promised.set(...entry);
        unconfirmed.clear();
      }
      await decider.close().catch(() => {});
    }
    await Promise.all(
      [0, 1, 2].map(async () => {
        while (made.size < 1500) await live();
      }),
    );

    clock.time += 100;
    const last = await clock.open({ store: mapStore(values) });
    const lines = await rewardsOf(last);
    const [learned, stats] = [new Map(lines), last.stats()];
    assert.deepEqual([learned.size, stats.learned, stats.waiting], [lines.length, lines.length, 0]);
    assert.ok(promised.size > 1000 && [...learned.keys()].every((id) => made.has(id)));
    assert.deepEqual(
      [...promised].filter(([id, reward]) => learned.get(id) !== reward),
      [],
    );
    last.choose(EVENT);
    await last.close();
    assert.ok(values.size < 5, `${values.size} values`);
    assert.deepEqual(new Set(clock.errors.map(({ code }) => code)), new Set(['not-stored']));
  });
}

test('processes that share a folder and are killed lose nothing that was flushed', async () => {
  const [store, random, promised] = [scratchFolder(), randomSource('kills'), []];
  const script = `
    import { writeSync } from 'node:fs';
    import { Decider } from 'sherwood-ml/bandit';
    const decider = await Decider.open('test', { store: ${JSON.stringify(store)}, rewardWindow: 50 });
    for (;;) {
      const ids = Array.from({ length: 40 }, () => decider.choose(${JSON.stringify(EVENT)}).eventId);
      await decider.flush();
      writeSync(1, ids.join('\\n') + '\\n');
    }`;
  async function runAndKill() {
    const child = spawn(process.execPath, ['--input-type=module', '-e', script], {
      cwd: root,
      stdio: ['ignore', 'pipe', 'inherit'],
    });
    let printed = '';
    child.stdout.on('data', (chunk) => (printed += chunk));
    const ended = once(child, 'close');
    await Promise.race([once(child.stdout, 'data'), ended]);
    await setTimeout(random.below(250));
    child.kill('SIGKILL');
    assert.equal((await ended)[1], 'SIGKILL');
    promised.push(...printed.split('\n').slice(0, -1));
  }
  for (let round = 0; round < 4; round++) await Promise.all([runAndKill(), runAndKill()]);

  const clock = deciders({ store, now: () => Date.now() + 1000 });
  const decider = await clock.open();
  const ids = (await logLines(decider)).map((it) => it.EventId);
  const learned = new Set(ids);
  assert.deepEqual(
    [learned.size, decider.stats().learned, clock.errors],
    [ids.length, ids.length, []],
  );
  assert.deepEqual(
    promised.filter((id) => !learned.has(id)),
    [],
  );
  await decider.close();
});

test('with a full disk it goes on, says what waits, and stores that once it can', async () => {
  let isFull = false;
  const store = mapStore(new Map(), (call) => {
    if (isFull && call === 'add') throw new Error('ENOSPC: no space left');
  });
  const clock = deciders({ store });
  const decider = await clock.open();
  isFull = true;
  for (; clock.time < 300; clock.time++) decider.reward(decider.choose(EVENT).eventId, 1);
  await assert.rejects(decider.flush(), failure('not-stored', /ENOSPC.* 600 /, { count: 600 }));
  await assert.rejects(decider.flush());
  const { unsaved, learned, error } = decider.stats();
  assert.deepEqual(
    [unsaved, learned, error.code, clock.errors.length],
    [600, 201, 'not-stored', 1],
  );
  isFull = false;
  await decider.flush();
  assert.deepEqual((await clock.open()).stats(), decider.stats());
  assert.equal(decider.stats().unsaved, 0);
});

test('a store that cannot be opened leaves it choosing, and is not written over later', async () => {
  const folder = scratchFolder();
  writeFileSync(join(folder, 'file'), '');
  const clock = deciders();
  const lone = await clock.open({ store: join(folder, 'file') });
  assert.ok(TOPICS.includes(lone.choose(EVENT).action));
  await assert.rejects(lone.close(), failure('not-stored', /ENOTDIR/, { count: 1 }));

  let isDown = false;
  const store = mapStore(new Map(), () => assert.ok(!isDown));
  const first = await clock.open({ store });
  first.choose(EVENT);
  await first.close();
  isDown = true;
  const second = await clock.open({ store });
  second.choose(EVENT);
  isDown = false;
  await second.flush();
  assert.equal(second.stats().decisions, 2);
});

test('a damaged value is named and kept, and one of a later version is left alone', async () => {
  const store = mapStore();
  const clock = deciders({ store });
  const first = await clock.open();
  for (let count = 0; count < 3; count++) {
    first.choose(EVENT);
    await first.flush();
  }
  const [checkpoint, batch] = ['checkpoint', 'batch-2'].map((kind) =>
    [...store.values.keys()].find((key) => key.includes(kind)),
  );
  const whole = new Map(store.values);
  for (const key of [checkpoint, batch]) store.values.set(key, whole.get(key).slice(0, -9));
  const second = await clock.open();
  assert.equal(second.stats().decisions, 2);
  assert.deepEqual(
    [...new Set(clock.errors.map((it) => `${it.code} ${it.message.split('"')[1]}`))],
    [`data-lost ${checkpoint}`, `data-lost ${batch}`],
  );
  assert.ok(store.values.has(`damaged-${checkpoint}`));

  const later = mapStore(new Map([[checkpoint, new TextEncoder().encode('{"version":2}\n')]]));
  const third = await clock.open({ store: later });
  await assert.rejects(third.close(), failure('not-stored', /version 2.*Upgrade/));
  assert.deepEqual([...later.values.keys()], [checkpoint]);
});

test('a store that is emptied gets all that the decider knows', async () => {
  const store = mapStore();
  const clock = deciders({ store });
  const decider = await clock.open();
  decider.choose(EVENT);
  await decider.flush();
  store.values.clear();
  await decider.flush();
  assert.equal((await clock.open()).stats().decisions, 1);
});

test('what is stored stops growing, even if the app never waits', async () => {
  const store = mapStore();
  const clock = deciders({ store, maxLogBytes: 200_000, from: small });
  const [decider, sizes] = [await clock.open(), []];
  for (const visits of [10_000, 110_000]) {
    for (const end = clock.time + visits; clock.time < end; clock.time++)
      decider.choose({ actions: ['a'] });
    await decider.flush();
    sizes.push([...store.values.values()].reduce((sum, { length }) => sum + length, 0));
  }
  assert.ok(sizes[1] < 1.1 * sizes[0] && sizes[0] < 300_000, `${sizes}`);
  const again = await clock.open();
  assert.deepEqual(
    [again.stats(), await (await again.log()).text()],
    [decider.stats(), await (await decider.log()).text()],
  );
  assert.equal(again.stats().decisions, 120_000);
});

test('names stay inside the folder, and apart', async () => {
  const store = scratchFolder();
  const names = ['../up', 'Home', 'home', 'a/b'];
  for (const name of names) {
    const decider = await Decider.open(name, { store });
    assert.equal(decider.stats().decisions, 0);
    decider.choose(EVENT);
    await decider.close();
  }
  assert.equal(new Set(readdirSync(store).map((it) => it.toLowerCase())).size, names.length);
});

test('with no log, a context leaves the store once its window is over', async () => {
  for (const maxLogBytes of [0, undefined]) {
    const store = scratchFolder();
    const clock = deciders({ store });
    const holdsIt = () =>
      readdirSync(join(store, 'test')).some((name) =>
        readFileSync(join(store, 'test', name)).includes('secret'),
      );
    for (const options of [{ maxLogBytes }, { maxLogBytes }, { maxLogBytes: 0 }]) {
      const decider = await clock.open(options);
      if (clock.time === 0) decider.choose({ context: { note: 'secret' }, actions: TOPICS });
      await decider.close();
      assert.equal(holdsIt(), clock.time === 0 || options.maxLogBytes !== 0);
      clock.time += 1000;
    }
  }
});

test('a version 1 store opens whole', async () => {
  const [source, store] = [join(root, 'tests/formats/decider-v1'), scratchFolder()];
  cpSync(source, store, { recursive: true });
  const { time, event, ...expected } = JSON.parse(
    readFileSync(join(source, 'expected.json'), 'utf8'),
  );
  const decider = await deciders({ store, now: () => time }).open();
  const [stats, lift, lines] = [decider.stats(), decider.lift(), await rewardsOf(decider)];
  assert.deepEqual({ stats, lift, lines, probabilities: decider.predict(event) }, expected);
  await decider.close();
});

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { Bandit, Decider, formatProgress, LinearModel, openWorkspace, toDsjson } from 'sherwood-ml';
import { failure, scratchFolder } from '../support/data.mjs';
import { LEARNERS, seededUniform, simulatedLog } from '../support/logs.mjs';

const python = process.env.SHERWOOD_PYTHON;
const skip = !python && 'there is no Python with vowpalwabbit';
const folder = scratchFolder();
const ws = await openWorkspace();
after(() => ws.close());

function inVw(runs) {
  const judge = fileURLToPath(new URL('judge.py', import.meta.url));
  const options = { input: JSON.stringify(runs), maxBuffer: 1 << 28, stdio: 'pipe' };
  const results = JSON.parse(execFileSync(python, [judge], options));
  for (const [index, { error }] of results.entries()) assert.equal(error, undefined, runs[index]);
  return results;
}

function saved(name, content) {
  writeFileSync(join(folder, name), content);
  return join(folder, name);
}
const kinds = [...new Set(LEARNERS.map(([kind]) => kind))];
const logs = (seed, events) =>
  Object.fromEntries(
    kinds.map((kind) => [kind, saved(`${kind}-${seed}.vw`, simulatedLog(kind, events, seed))]),
  );
const [first, second] = [logs(1, 400), logs(2, 80)];

/** Line by line, with each action's figure within 1e-4 and the tags equal. */
function assertAlike(ours, theirs, what) {
  const [a, b] = [ours, theirs].map((text) => text.split('\n').map((line) => line.split(' ')));
  assert.ok(a.length === b.length && a.length > 50, what);
  const numbers = (figures) => figures.split(',').sort().join(':').split(':').map(Number);
  for (const [line, [figures, tag]] of a.entries()) {
    const expected = numbers(b[line][0]);
    const isClose = numbers(figures).every(
      (value, index) => Math.abs(value - expected[index]) < 1e-4,
    );
    assert.ok(
      isClose && tag === b[line][1],
      `${what}, line ${line + 1}: ${a[line]} against ${b[line]}`,
    );
  }
}

test('every learner, explorer and cost type predicts each event as VW does', { skip }, async () => {
  const theirs = inVw(LEARNERS.map(([kind, options]) => `-d ${first[kind]} ${options}`));
  for (const [index, [kind, options]] of LEARNERS.entries()) {
    const run = await ws.learn(first[kind], options, { predictions: true });
    const { predictions, printed } = theirs[index];
    assertAlike(run.predictions, predictions, options);
    assert.ok(Math.abs(run.averageLoss - printed.match(/average loss = (\S+)/)[1]) < 1e-4, options);
    assert.equal(run.examples, Number(printed.match(/number of examples.* = (\d+)/)[1]), options);
    run.learner.dispose();
  }
});

test('the progress table is VW’s, to the letter', { skip }, async () => {
  const cases = [
    ['regression', '-q UA'],
    ['regression', '--passes 9 -c -k'],
    ['classes', '--csoaa 3 -P 50'],
    ['lines', '--cb_explore_adf -q UA -P 1.5'],
    ['bandit', '--cb_explore 3'],
    ['bandit', '--cb 3 --cb_force_legacy'],
  ];
  const theirs = inVw(cases.map(([kind, options]) => `-d ${first[kind]} ${options}`));
  for (const [index, [kind, options]] of cases.entries()) {
    const table = theirs[index].printed.match(/^average {2}since.*?(?=\n+finished run)/ms)[0];
    assert.equal(formatProgress((await ws.learn(first[kind], options)).progress), table, options);
  }
});

// VW aborts when it tests a model that was made with --eval, even one of its own.
const STORABLE = LEARNERS.filter(([, options]) => !/--passes|--eval/.test(options));
// Under -t, VW's RegCB drops its adaptive rates and so gives other bounds; the last test shows it.
const isTestable = (options) => !options.includes('--regcb');
// VW's file does not keep these, so whoever loads it gives them again.
const unkept = (options) =>
  options.match(/--(loss_function|l1|l2|m\w+_prediction) \S+/g)?.join(' ') ?? '';

test('VW predicts from our files as we do, and goes on learning alike', { skip }, async () => {
  const [runs, ours] = [[], []];
  for (const [index, [kind, options]] of STORABLE.entries()) {
    const { learner } = await ws.learn(first[kind], options);
    const model = saved(`ours-${index}.vw`, learner.save('vw'));
    // The file keeps only the first model's totals, so learning goes on from a copy read back.
    const copy = await learner.constructor.load(model);
    for (const [from, more] of [
      [learner, '-t'],
      [copy, ''],
    ]) {
      if (more && !isTestable(options)) continue;
      runs.push(`-d ${second[kind]} -i ${model} ${more}`);
      ours.push([
        (await ws.learn(second[kind], more, { from, predictions: true })).predictions,
        `${options} ${more}`,
      ]);
      from.dispose();
    }
  }
  for (const [index, { predictions }] of inVw(runs).entries())
    assertAlike(ours[index][0], predictions, ours[index][1]);
});

test('we predict from VW’s files as it does, and go on learning alike', { skip }, async () => {
  const cases = STORABLE.flatMap(([kind, options], index) => [
    { kind, options, model: join(folder, `theirs-${index}`), more: unkept(options) },
    {
      kind,
      options: `${options} --predict_only_model`,
      model: join(folder, `lean-${index}`),
      more: `-t ${unkept(options)}`,
    },
  ]).filter(({ options, more }) => !more.startsWith('-t') || isTestable(options));
  inVw(cases.map(({ kind, options, model }) => `-d ${first[kind]} ${options} -f ${model}`));
  const theirs = inVw(
    cases.map(({ kind, model, more }) => `-d ${second[kind]} -i ${model} ${more}`),
  );
  for (const [index, { kind, options, model, more }] of cases.entries()) {
    const from = await (options.includes('--cb') ? Bandit : LinearModel).load(model);
    const run = await ws.learn(second[kind], more, { from, predictions: true });
    assertAlike(run.predictions, theirs[index].predictions, options);
    for (const learner of [from, run.learner]) learner.dispose();
  }
});

test('VW’s files of other learners are refused by name', { skip }, async () => {
  const model = join(folder, 'other');
  inVw([`-d ${first.regression} --ftrl -f ${model}`]);
  await assert.rejects(LinearModel.load(model), failure('unsupported-model', /--ftrl/));
});

test('an app’s decisions and model travel to VW', { skip }, async () => {
  const [bandit, uniform] = [
    await Bandit.create({ seed: 1, vwCompatible: true }),
    seededUniform(3),
  ];
  const actions = [
    'news',
    7,
    { id: 3, price: 2.5, shop: { city: 'New York' }, tags: ['a b', 'c:d'] },
  ];
  const play = (learns) => {
    const event = {
      context: { hour: uniform() * 24, _id: 'x', déjà: { vu: uniform() < 0.5 }, '': { z: 1 } },
      actions,
    };
    const choice = bandit.choose(event);
    const outcome = {
      ...event,
      ...choice,
      reward: 30 * Number(event.context.déjà.vu === (choice.index === 2)),
    };
    if (learns) bandit.learn(outcome);
    return {
      line: toDsjson(outcome, { eventId: 'e' }),
      expected: choice.probabilities.map((p, at) => `${at}:${p}`),
    };
  };
  const played = Array.from({ length: 300 }, () => play(true));
  const model = saved('app.vw', bandit.save('vw'));
  const tried = Array.from({ length: 60 }, () => play(false));
  const logOf = (name, plays) => saved(name, plays.map(({ line }) => `${line}\n`).join(''));
  const log = logOf('played.json', played);
  const [scored, relearned] = inVw([
    `-d ${logOf('tried.json', tried)} --dsjson -t -i ${model}`,
    `-d ${log} --dsjson --chain_hash --cb_explore_adf -q UA`,
  ]);
  assertAlike(
    tried.map(({ expected }) => `${expected}\n\n`).join(''),
    scored.predictions,
    'the model',
  );
  const ours = await ws.learn(log, '--dsjson --chain_hash --cb_explore_adf -q UA', {
    predictions: true,
  });
  assertAlike(ours.predictions, relearned.predictions, 'the log');
  // Replaying its own log gives the very bandit that wrote it.
  assert.deepEqual(
    (await ws.learn(log, { seed: 1, vwCompatible: true })).learner.save('vw'),
    new Uint8Array(readFileSync(model)),
  );
});

test("VW learns from a decider's log, and favours what its default bandit does", {
  skip,
}, async () => {
  let time = 0;
  const [uniform, actions] = [seededUniform(4), ['a', 'b', 'c']];
  const options = { store: 'memory', rewardWindow: 3, now: () => time, seed: 1 };
  const decider = await Decider.open('vw', options);
  for (; time < 600; time++) {
    const kind = time % 3;
    const { eventId, slots } = decider.choose({ context: { kind: `k${kind}` }, actions, count: 2 });
    for (const [slot, { index }] of slots.entries())
      if (uniform() < (index === kind ? 0.8 : 0.1)) decider.reward(eventId, 1, { slot });
  }
  time += 10;
  const log = saved('decider.json', await (await decider.log()).text());
  const model = saved('decider.vw', (await Bandit.load(decider.save())).save('vw'));
  const learning = '--dsjson --chain_hash --cb_explore_adf -q UA';
  const [learned, scored] = inVw([`-d ${log} ${learning}`, `-d ${log} --dsjson -t -i ${model}`]);
  assertAlike(
    (await ws.learn(log, learning, { predictions: true })).predictions,
    learned.predictions,
    'log',
  );
  const firstSlots = scored.predictions
    .trim()
    .split('\n\n')
    .filter((_, at) => at % 2 === 0);
  assert.deepEqual(
    firstSlots.map((line) => Number.parseInt(line, 10)),
    Array.from({ length: 600 }, (_, at) => at % 3),
  );
});

test('under -t, RegCB predicts as it does in training, which in VW it does not', {
  skip,
}, async () => {
  const model = join(folder, 'regcb');
  const scoring = `-d ${second.lines} -i ${model}`;
  const [, training, testing] = inVw([
    `-d ${first.lines} --cb_explore_adf -q UA --regcb -f ${model}`,
    scoring,
    `${scoring} -t`,
  ]);
  const ours = await ws.learn(second.lines, '-t', {
    from: await Bandit.load(model),
    predictions: true,
  });
  const firstEvent = ({ predictions }) => predictions.split('\n')[0];
  assert.notEqual(firstEvent(testing), firstEvent(training));
  assert.equal(firstEvent(ours), firstEvent(training));
});

test('VW reads the default namespace as a bandit did, in JSON and in text', { skip }, async () => {
  const uniform = seededUniform(9);
  const events = Array.from({ length: 300 }, () => {
    const [kind, index] = [Math.floor(3 * uniform()), Math.floor(3 * uniform())];
    return { kind, index, cost: -Number(kind === index) };
  });
  const json = ({ kind, index, cost }) =>
    `${JSON.stringify({
      kind: `k${kind}`,
      _multi: [0, 1, 2].map((item) => ({ item: `i${item}` })),
      _labelIndex: index,
      _label_cost: cost,
      _label_probability: 0.25,
    })}\n`;
  const text = ({ kind, index, cost }) => {
    const line = (item) => `${item === index ? `0:${cost}:0.25 ` : ''}| item:i${item}\n`;
    return `shared | kind:k${kind}\n${[0, 1, 2].map(line).join('')}\n`;
  };
  for (const [write, other, flags] of [
    [json, text, '--json --chain_hash'],
    [text, json, ''],
  ]) {
    for (const options of [{ vwCompatible: true }, { vwCompatible: true, hashSeed: 5 }]) {
      const log = saved('default.log', events.map(write).join(''));
      const { learner, cache } = await ws.learn(log, { ...options, cache: true });
      const single = await Bandit.create(options);
      for (const event of events) single.learn(write(event));
      for (const same of [single, (await ws.learn(cache, options)).learner]) {
        assert.deepEqual(same.save(), learner.save());
      }
      assert.deepEqual(learner.predict(other(events[0])), learner.predict(write(events[0])));
      assert.ok(Math.max(...learner.predict(write(events[0]))) > 0.9);
      const model = saved('default.model', learner.save('vw'));
      const [theirs] = inVw([`-d ${log} ${flags} -i ${model} -t`]);
      const ours = await ws.learn(log, '-t', { from: learner, predictions: true });
      assertAlike(ours.predictions, theirs.predictions, flags);
    }
  }
});

test('a model that VW saved with --sparse_weights loads', { skip }, async () => {
  const model = join(folder, 'sparse');
  const [, theirs] = inVw([
    `-d ${first.lines} --cb_explore_adf -q UA --sparse_weights -f ${model}`,
    `-d ${second.lines} -i ${model} -t`,
  ]);
  const from = await Bandit.load(model);
  const ours = await ws.learn(second.lines, '-t', { from, predictions: true });
  assertAlike(ours.predictions, theirs.predictions, 'sparse');
});

/** The command on ranking, survival, several targets and offsets. */

import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { after, test } from 'node:test';
import { openWorkspace } from 'sherwood-ml';
import { assertClose, scratchFolder, toCsv } from '../support/data.mjs';
import { TASKS, taskRows, withRoles } from '../support/tasks.mjs';

const ws = await openWorkspace();
after(() => ws.close());

const [program, cwd] = [resolve('bin/sherwood-ml.mjs'), scratchFolder()];
const rows = taskRows(600);
writeFileSync(join(cwd, 'rows.csv'), toCsv(rows));
const table = await ws.readTable(join(cwd, 'rows.csv'));

function run(line, status = 0, input = '') {
  const words = [program, ...line.split(' ')];
  const result = spawnSync(process.execPath, words, { cwd, encoding: 'utf8', input });
  assert.equal(result.status, status, result.stderr);
  return status ? result.stderr : result.stdout;
}

const json = (line) => JSON.parse(run(`${line} --json`));
const short = (number) => Number(number.toPrecision(4));

/** Saves `name`.json, which must be the model that the API trains with these options. */
async function train(name, flags, roles, times) {
  const options = withRoles({ ...roles, effort: 'fast', eta: 0.5 });
  const text = run(
    `train rows.csv ${flags} --ignore ${options.ignore} --effort fast --options {"eta":0.5} -o ${name}.json`,
  );
  const trained = await ws.train(table, options);
  const model = times ? trained.withTimes(times) : trained;
  assert.ok(readFileSync(join(cwd, `${name}.json`)).equals(model.save()));
  return { model, text };
}

test('survival prints its concordance, and gives chances at the times asked for', async () => {
  const { model, text } = await train(
    'cox',
    '--target time --event ended --times 3,9',
    TASKS.cox,
    [3, 9],
  );
  assert.match(
    text,
    new RegExp(`^concordance +${short(model.assessment.metrics.concordance.value)} `, 'm'),
  );
  const [head, first] = run('predict cox.json rows.csv --times 5 --times 7.5').split('\n');
  assert.match(head, /,prediction,median_time,survival_5,survival_7\.5$/);
  assertClose(
    first.split(',').slice(-2).map(Number),
    [5, 7.5].map((it) => model.survival(rows[0], it)),
  );
  assert.deepEqual(json('predict cox.json rows.csv').times, [3, 9]);
  assert.equal(run('export cox.json --format js --times 4'), model.withTimes([4]).toJavaScript());
  const { value, median } = model.predictRow(rows[0]);
  assert.match(
    run('explain cox.json rows.csv --row 1'),
    new RegExp(
      `^Row 1 has a relative risk of ${short(value)} and a median time of ${median}\\. .* shorter time`,
    ),
  );
});

test('bounds take the place of the target, in train and in assess', async () => {
  const { model } = await train('aft', '--lower-bound lower --upper-bound upper', TASKS.bounds);
  writeFileSync(join(cwd, 'renamed.csv'), toCsv(rows).replace('lower,upper', 'from,to'));
  assert.deepEqual(
    json('assess aft.json renamed.csv --lower-bound from --upper-bound to').metrics,
    (await ws.assess(model, table)).metrics,
  );
});

test('ranking says how many rows of each query were scored', async () => {
  const flags = '--target relevance --task ranking --group query --eval-at 3';
  const { model, text } = await train('rank', flags, { ...TASKS.ranking, evalAt: 3 });
  assert.match(text, /^ndcg@3 .*the first 3 rows of each/ms);
  const { value } = (await ws.assess(model, table, { evalAt: 0 })).metrics.ndcg;
  assert.match(
    run('assess rank.json rows.csv --eval-at 0'),
    new RegExp(`^ndcg +${short(value)} .*all the rows`, 'ms'),
  );
});

test('each of several targets is scored and explained under its name', async () => {
  const { model, text } = await train('both', '--target amount,claims', TASKS.amounts);
  const [first, second] = model.assessment.targets.map((it) => short(it.metrics.rmse.value));
  assert.match(
    text,
    new RegExp(`^For "amount".*^rmse +${first} .*^For "claims".*^rmse +${second} `, 'ms'),
  );
  const { targets } = json('assess both.json rows.csv --target claims --target amount');
  const { metrics } = await ws.assess(model, table, { target: 'claims' });
  assert.deepEqual(
    [targets[0].name, targets[0].metrics, targets[0].sample],
    ['claims', metrics, undefined],
  );
  assert.match(
    run('explain both.json rows.csv -o -'),
    /^[^\n]*size \(amount\).*\(bias\) \(claims\)\n/,
  );
  const { prediction, bias } = model.explainRow(rows[0], { output: 1 });
  assert.match(
    run('explain both.json rows.csv --row 1'),
    new RegExp(
      `"claims" is predicted as ${short(prediction.values[1])}\\. .* row's ${short(bias)}\\.`,
    ),
  );
});

test('a target may have a comma in its name', () => {
  const csv = toCsv(rows.map(({ size, amount, claims }) => ({ size, amount, claims })));
  const input = csv.replace('amount', '"a,b"');
  const trained = (flags) =>
    JSON.parse(run(`train ${flags} --rounds 1 -o comma.json --json`, 0, input));
  assert.equal(trained('--target a,b').target, 'a,b');
  assert.deepEqual(trained('--target a,b --target claims').targets, [
    { name: 'a,b' },
    { name: 'claims' },
  ]);
});

test('an offset is named as the baseline, and a row without one is an error', async () => {
  const groups = '--interaction-constraints size,age --interaction-constraints age,colour';
  const { text } = await train('rate', `--target claims --offset logExposure ${groups}`, {
    ...TASKS.interactions,
    ...TASKS.offset,
  });
  assert.match(text, /The baseline knows the offset/);
  const gap = toCsv(rows.map((it, at) => (at === 1 ? { ...it, logExposure: null } : it)));
  assert.match(run('predict rate.json', 1, gap), /"logExposure".*offset.*line 3/);
});

test('what is refused is named as its flag', () => {
  for (const [flags, status, mention] of [
    ['--target time --lower-bound lower', 2, /--lower-bound takes the place of --target/],
    ['--lower-bound lower', 1, /--lower-bound needs --upper-bound/],
    ['--target relevance --task ranking', 1, /column of queries with --group COLUMN/],
    ['--target time --event grade', 1, /Name it with --positive LABEL/],
    ['--target time --task evalAt', 1, /not "evalAt"/],
    ['--target Amount,Claims', 1, /Did you mean "amount"/],
    ['--target time --event ended --times 3,x', 2, /--times must be a number, not "x"/],
    ['--target time --options {"customObjective":true}', 1, /objective .* must be a function/],
  ])
    assert.match(run(`train rows.csv --rounds 1 -o refused.json ${flags}`, status), mention);
});

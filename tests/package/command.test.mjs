import assert from 'node:assert/strict';
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import {
  existsSync,
  linkSync,
  openSync,
  readdirSync,
  readFileSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join, resolve } from 'node:path';
import { after, test } from 'node:test';
import { setTimeout } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { gunzipSync } from 'node:zlib';
import { Bandit, Model, openWorkspace, Policy } from 'sherwood-ml';
import { FRESH } from '../../benches/uplift/measures.mjs';
import { simulate } from '../../benches/uplift/worlds.mjs';
import { assertClose, scratchFolder, toCsv } from '../support/data.mjs';
import { randomSource } from '../support/random.mjs';

const ws = await openWorkspace();
after(() => ws.close());

const [program, cwd] = [resolve('bin/sherwood-ml.mjs'), scratchFolder()];
const read = (name) => readFileSync(join(cwd, name), 'utf8');
const write = (name, content) => writeFileSync(join(cwd, name), content);
const split = (line) => line.match(/'[^']*'|\S+/g).map((word) => word.replaceAll("'", ''));

function run(line, options) {
  const { status, stdout, stderr } = spawnSync(process.execPath, [program, ...split(line)], {
    cwd,
    encoding: 'utf8',
    input: '',
    ...options,
  });
  return { status, stdout, stderr };
}

function json(line, status = 0) {
  const result = run(`${line} --json`);
  assert.equal(result.status, status, result.stderr);
  return JSON.parse(result.stdout);
}

const penguins = readFileSync('www/samples/penguins.csv', 'utf8');
const table = await ws.readTable({ text: penguins });
const rows = await ws.rows(table, { count: table.rows });
write('penguins.csv', penguins);
write('emptied.csv', toCsv(rows.map((row) => ({ ...row, flipper_length_mm: null }))));
const trained = run(
  'train penguins.csv --target body_mass_g --ignore year,island --effort fast -o model.json',
);
const model = await Model.load(join(cwd, 'model.json'));
const { values } = await ws.predict(model, table);

test('train saves the model that the API trains, and prints its score', async () => {
  const own = await ws.train(table, {
    target: 'body_mass_g',
    ignore: ['year', 'island'],
    effort: 'fast',
  });
  assert.deepEqual(model.save(), own.save());
  assert.match(trained.stdout, /^The model is better than its baseline .*\n\nMetric .*\nrmse +\d/);
  assert.match(trained.stderr, /Saved a model of \d+ trees as "model.json"/);
  assert.doesNotMatch(trained.stderr, /\r/);
  const piped = run(
    `train --target species --rounds 2 --options '{"maxDepth":1}' --out piped.ubj.gz --json`,
    { input: penguins },
  );
  assert.deepEqual(JSON.parse(piped.stdout).classes, ['Adelie', 'Chinstrap', 'Gentoo']);
  assert.equal((await Model.load(join(cwd, 'piped.ubj.gz'))).params.maxDepth, 1);
});

test('predict writes the rows unchanged, from a file or standard input', () => {
  assert.deepEqual(json('predict model.json penguins.csv --out scored.csv').columns, [
    'prediction',
  ]);
  const scored = read('scored.csv');
  assert.equal(scored.replace(/,[^,\n]*$/gm, '').trimEnd(), penguins.trimEnd());
  assertClose(
    scored
      .trimEnd()
      .split('\n')
      .slice(1)
      .map((line) => Number(line.split(',').at(-1))),
    values,
    1e-7,
  );
  assert.equal(run('predict model.json', { input: penguins }).stdout, scored);
  assert.equal(run('predict model.json - -o scored.csv.gz', { input: penguins }).stdout, '');
  assert.equal(gunzipSync(readFileSync(join(cwd, 'scored.csv.gz'))).toString(), scored);
  assert.deepEqual(Float32Array.from(json('predict model.json penguins.csv').values), values);
});

test('a broken column is named, and ends predict, assess and drift with status 3', () => {
  const { status, stdout, stderr } = run('predict model.json emptied.csv --out doubtful.csv');
  assert.deepEqual([status, stdout], [3, '']);
  assert.match(stderr, /^Broken: Column "flipper_length_mm" is empty in 100%/);
  assert.equal(read('doubtful.csv').trimEnd().split('\n').length, rows.length + 1);
  assert.equal(json('assess model.json emptied.csv', 3).warnings[0].code, 'broken-column');
  assert.equal(json('drift model.json penguins.csv').status, 'ok');
  assert.equal(json('drift model.json emptied.csv --reference penguins.csv', 3).status, 'broken');
  assert.match(
    run('drift model.json emptied.csv').stdout,
    /^flipper_length_mm +broken +\d+% +[\d.]+ +Column/m,
  );
});

test('assess and explain give the numbers of the API', async () => {
  assert.deepEqual(
    json('assess model.json penguins.csv').metrics,
    (await ws.assess(model, table)).metrics,
  );
  assert.deepEqual(json('explain model.json').importance, model.importance());
  assert.deepEqual(
    json('explain model.json penguins.csv').importance,
    await ws.importance(model, table),
  );
  assert.deepEqual(json('explain model.json penguins.csv --row 2'), model.explainRow(rows[1]));
  assert.match(run('explain model.json penguins.csv --row 1').stdout, /^species +Adelie +-?\d/m);
  json('explain model.json penguins.csv --out shap.csv');
  const sums = read('shap.csv')
    .trimEnd()
    .split('\n')
    .slice(1)
    .map((line) => line.split(',').reduce((sum, it) => sum + Number(it), 0));
  assertClose(sums, values);
});

test("export takes its format from the file's ending", async () => {
  json('export model.json --out score.mjs');
  const { predict } = await import(pathToFileURL(join(cwd, 'score.mjs')));
  assert.equal(predict(rows[0]).value, values[0]);
  assert.equal(
    run('export model.json --format sql --from birds --dialect sqlite').stdout,
    model.toSql({ from: 'birds', dialect: 'sqlite' }),
  );
  json('export model.json --out model.onnx');
  assert.deepEqual(new Uint8Array(readFileSync(join(cwd, 'model.onnx'))), model.save('onnx'));
});

test('uplift gives the numbers of the API, and lists whom to treat', async () => {
  const trial = simulate({ shape: 'step', size: 1, rows: 1500 }, 1);
  write('trial.csv', toCsv(trial));
  write('prospects.csv', toCsv(FRESH.slice(0, 1000)));
  const design = 'uplift trial.csv --action action --reward outcome --probability uniform';
  const found = json(
    `${design} --segments kind --budget-share 0.2 --rows prospects.csv --out treat.csv --save-model gain.json --save-policy policy.bin`,
  );
  const log = await ws.logFromTable(await ws.table(trial), {
    action: 'action',
    reward: 'outcome',
    probability: 'uniform',
  });
  const { model, effects, qini } = await ws.uplift(log);
  assert.deepEqual([found.effects, found.qini], JSON.parse(JSON.stringify([effects, qini])));
  assert.deepEqual([found.segments[0].segments.length, found.policy.verdict], [4, 'better']);
  assert.deepEqual(
    (await Model.load(join(cwd, 'gain.json'))).predictRow(FRESH[0]),
    model.predictRow(FRESH[0]),
  );
  const policy = await Policy.load(join(cwd, 'policy.bin'));
  const expected = FRESH.slice(0, 1000).filter((row) => policy.choose(row).action === 'coupon');
  assert.ok(found.treated === expected.length && found.treated > 140 && found.treated <= 220);
  assert.equal(
    read('treat.csv').trim(),
    toCsv(expected.map((row) => ({ ...row, recommended_action: 'coupon' }))).trim(),
  );

  assert.match(
    run(design).stdout,
    /^"coupon" is better than "none".*Targeting pays.*If x < 0\.[23]/s,
  );
  const failed = run(`${design} --budget-cost 1 --out never.csv --save-model never.json`);
  assert.deepEqual(
    [failed.status, readdirSync(cwd).filter((it) => /never|\.tmp/.test(it))],
    [1, []],
  );
  assert.equal(run(`${design} --out trial.csv`).status, 2);
});

test('learn and evaluate work on a log, and evaluate on a table too', async () => {
  const event = (at) =>
    `shared |U ${at % 3 ? 'young' : 'old'}\n${['a', 'b'].map((name, index) => `${at % 2 === index ? `0:${(at % 3 > 0) === (index > 0) ? -1 : 0}:0.5 ` : ''}|A ${name}`).join('\n')}\n\n`;
  write('events.vw', Array.from({ length: 600 }, (_, at) => event(at)).join(''));
  assert.equal(
    json("learn events.vw --options '--cb_explore_adf -q UA' --out bandit.bin").examples,
    600,
  );
  assert.equal(json('learn events.vw --from bandit.bin --out more.bin').kind, 'bandit');
  const expected = await ws.evaluate(
    await ws.readLog(join(cwd, 'events.vw')),
    await Bandit.load(join(cwd, 'bandit.bin')),
    { baseline: 'logged' },
  );
  assert.deepEqual(json('evaluate events.vw --policy bandit.bin').difference, expected.difference);
  const random = randomSource('offers');
  write(
    'test.csv',
    toCsv(
      Array.from({ length: 400 }, (_, at) => ({
        age: random.normal(),
        offer: at % 2 ? 'coupon' : 'none',
        bought: Number(random.uniform() < (at % 2 ? 0.8 : 0.2)),
      })),
    ),
  );
  const { stdout } = run(
    'evaluate test.csv --action offer --reward bought --probability uniform --policy action=coupon',
  );
  assert.match(
    stdout,
    /^On 400 decisions, the policy's mean reward is 0\.\d+\. It is better than the baseline/,
  );
});

test('a fault is named on standard error, with a status of its kind', () => {
  write('dates.csv', 'day,y\n01/02/2024,1\n03/04/2024,2\n');
  write('escape.csv', penguins.replaceAll(',181,', ',\x1b[2J,').replace(/,19\d,/g, ',\x1b[2J,'));
  for (const [line, status, mention] of [
    ['trian', 2, /"trian" is none of train, predict/],
    ['predict', 2, /MODEL is missing\. See sherwood-ml predict --help/],
    ['predict model.json penguins.csv --output x', 2, /no flag --output/],
    ['predict model.json penguins.csv --out --json', 2, /--out needs a value/],
    ['predict model.json penguins.csv -o x.parquet', 2, /written as CSV/],
    ['predict model.json penguins.csv -o x.tsv', 2, /written as CSV/],
    ['explain model.json penguins.csv -o x.csv.zip', 2, /written as CSV/],
    ['train penguins.csv --seed x -o x.json', 2, /--seed must be a number/],
    ['export model.json -o x.sql', 2, /--from is missing/],
    ['predict model.json absent.csv', 1, /Could not read "absent.csv"/],
    ['predict penguins.csv model.json', 1, /not a valid model file/],
    [
      'predict model.json penguins.csv -o absent/x.csv',
      1,
      /Could not write "absent\/x.csv": no such file or directory\./,
    ],
    [
      'train dates.csv --target y -o x.json',
      1,
      /line 2.*use --date-order ORDER or --types "day=category"/,
    ],
    ['predict model.json escape.csv', 1, /not "\\u001b\[2J"/],
  ]) {
    const result = run(line);
    assert.equal(result.status, status, line);
    assert.match(result.stderr, mention);
    assert.ok(line.includes('--json') || result.stdout === '', line);
  }
  assert.equal(json('assess model.json dates.csv', 1).error.code, 'unknown-column');
  assert.deepEqual(
    readdirSync(cwd).filter((name) => /^x\.|tmp$/.test(name)),
    [],
  );
});

test('no input is overwritten, under any name', () => {
  symlinkSync('penguins.csv', join(cwd, 'soft.csv'));
  linkSync(join(cwd, 'penguins.csv'), join(cwd, 'hard.csv'));
  const file = (flags) => openSync(join(cwd, 'penguins.csv'), flags);
  for (const [line, options] of [
    ['predict model.json penguins.csv --out ./penguins.csv'],
    ['predict model.json penguins.csv --out soft.csv'],
    ['predict model.json soft.csv --out hard.csv'],
    [
      'predict model.json --out penguins.csv',
      { input: undefined, stdio: [file('r'), 'pipe', 'pipe'] },
    ],
    ['predict model.json penguins.csv', { stdio: ['pipe', file('a'), 'pipe'] }],
    ['export model.json --out model.json'],
    ['train penguins.csv --target sex --out penguins.csv'],
  ]) {
    const { status, stderr } = run(line, options);
    assert.equal(status, 2, line);
    assert.match(stderr, /is also an input/);
  }
  assert.equal(read('penguins.csv'), penguins);
});

test('after a late fault or a signal, the output file is as it was', async () => {
  const long = penguins + penguins.slice(penguins.indexOf('\n') + 1).repeat(700);
  write('kept.csv', 'last night');
  assert.match(
    run('predict model.json --out kept.csv', { input: `${long}a,b,c,d,e,f,g,h,i,j\n` }).stderr,
    /Line \d{6} has 10 cells/,
  );
  const child = spawn(process.execPath, [program, 'predict', 'model.json', '--out', 'kept.csv'], {
    cwd,
  });
  child.stdin.on('error', () => {}).write(long);
  const drafts = () => readdirSync(cwd).filter((name) => name.endsWith('.tmp'));
  while (!drafts().some((name) => read(name).length > 0)) await setTimeout(50);
  child.kill('SIGINT');
  assert.equal((await once(child, 'exit'))[0], 130);
  assert.deepEqual([read('kept.csv'), drafts()], ['last night', []]);
});

test('progress shows on a terminal', {
  skip: !existsSync('/usr/bin/script') && 'script is absent',
}, () => {
  const line = `"${process.execPath}" "${program}" predict model.json penguins.csv -o shown.csv`;
  assert.match(
    spawnSync('script', ['-qec', line, '/dev/null'], { cwd, encoding: 'utf8' }).stdout,
    /Predicting: \d+%\r.*Wrote 344 rows/s,
  );
});

test('help lists every command, and each one its flags', () => {
  assert.equal(run('--version').stdout, `${JSON.parse(readFileSync('package.json')).version}\n`);
  const names = run('--help').stdout.match(/(?<=^ {2})\w+/gm);
  assert.equal(
    names.join(' '),
    'train predict assess explain drift export learn evaluate uplift serve',
  );
  assert.match(
    run('predict -h').stdout,
    /^Usage: sherwood-ml predict MODEL \[FILE\].*--out FILE.*--json/s,
  );
});

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { Model, openWorkspace, SherwoodError } from 'sherwood-ml';
import { Model as Predictor } from 'sherwood-ml/predict';
import { assertClose, failure } from '../support/data.mjs';
import { folder, python, skip } from '../support/judge.mjs';
import { randomSource } from '../support/random.mjs';
import { trainInLightgbm } from './models.mjs';

const made = skip ? [] : trainInLightgbm();
const of = (kind) => made.find((it) => it.kind === kind);
const REFUSED = { 'linear trees': /linear trees/, sqrt: /regression sqrt/ };

const ws = await openWorkspace();
after(() => ws.close());

const valuesOf = ({ value, values, probabilities }) =>
  values ?? (probabilities?.length > 2 ? probabilities : value);

for (const { kind, text, dump, rows, values, shap } of made) {
  test(`a LightGBM model agrees with LightGBM: ${kind}`, async () => {
    const forms = [
      { text },
      { text: text.replaceAll('\n', '\r\n') },
      dump,
      { text: JSON.stringify(dump, null, 1) },
    ];
    if (REFUSED[kind]) {
      for (const form of forms)
        await assert.rejects(Model.load(form), failure('unsupported-model', REFUSED[kind]));
      return;
    }
    if (/beside (a count|codes)/.test(kind)) {
      await assert.rejects(
        Model.load({ text }),
        failure('ambiguous-input', /"stars".*\[1,2,3,4,5\].*categories/),
      );
      const model = await Model.load({ text }, { categories: { stars: [1, 2, 3, 4, 5] } });
      return assertClose(model.predictRows(rows).map(valuesOf), values, 1e-6);
    }
    const table = await ws.table(rows);
    const loaded = await Promise.all(forms.map((form) => Model.load(form)));
    for (const model of [
      ...loaded,
      await Model.load(loaded[0].save('ubj')),
      await Predictor.load({ text }),
    ]) {
      assertClose((await ws.predict(model, table)).values, values, 1e-6);
      assertClose(model.predictRows(rows).flatMap(valuesOf), values, 1e-6);
      assert.equal(model.warnings.length, kind === 'codes' ? 3 : 0);
    }
    if (shap)
      assertClose(
        (await ws.explain(loaded[0], await ws.table(rows.slice(0, 20)))).values,
        shap,
        1e-3,
      );
  });
}

test('the user can name the columns and the categories that a file lacks', { skip }, async () => {
  const { text, rows, values } = of('codes');
  const labels = (count) => Array.from({ length: count }, (_, code) => `grade ${9 - code}`);
  const categories = { cut: labels(5), color: labels(7), clarity: labels(8) };
  const isCode = (cell) => cell === null || Number.isInteger(cell);
  assert.ok(rows.every((row) => Object.keys(categories).every((name) => isCode(row[name]))));
  const named = rows.map((row) => ({
    ...row,
    ...Object.fromEntries(Object.entries(categories).map(([name, own]) => [name, own[row[name]]])),
  }));
  const model = await Model.load({ text }, { categories });
  for (const it of [model, await Model.load(model.save())]) {
    assert.deepEqual(it.warnings, []);
    assertClose(it.predictRows(named).map(valuesOf), values, 1e-6);
  }
  await assert.rejects(
    Model.load({ text }, { categories: { cut: ['a'] } }),
    failure('bad-parameter', /"cut" are fewer/),
  );
  await assert.rejects(
    Model.load({ text }, { categories: { cut: ['a', 'a'] } }),
    failure('bad-parameter', /"a" twice/),
  );
  await assert.rejects(
    Model.load({ text }, { categories: { colour: ['a'] } }),
    failure('unknown-column', /has "color"/),
  );

  const [file, columns] = [join(folder, 'unnamed.txt'), Object.keys(rows[0])];
  const numbered = Object.fromEntries(columns.map((name, at) => [`f${at}`, rows[0][name]]));
  assert.deepEqual(
    (await Model.load(file, { columns })).predictRow(rows[0]),
    (await Model.load(file)).predictRow(numbered),
  );
  await assert.rejects(
    Model.load(file, { columns: ['a'] }),
    failure('bad-parameter', /9 different names/),
  );
});

test('a pickle or a joblib file is named, with the line that saves its model', {
  skip,
}, async () => {
  const files = readdirSync(folder).filter((name) => /\.(pickle|joblib)$/.test(name));
  assert.equal(files.length, 6);
  for (const name of files) {
    await assert.rejects(
      Model.load(join(folder, name)),
      failure('bad-model', /pickle or a joblib.*save_model/),
    );
  }
  const { message } = await Model.load(join(folder, 'model.pickle')).catch((error) => error);
  const line = message.match(/m = .*\)/)[0].replace('model.pkl', 'model.pickle');
  execFileSync(python, ['-c', `import joblib; ${line}`], { cwd: folder });
  assert.equal((await Model.load(join(folder, 'model.txt'))).rounds, 2);
});

test('a damaged LightGBM file is refused or scored, and never hangs', { skip }, async () => {
  const text = readFileSync(join(folder, 'unnamed.txt'), 'utf8');
  for (const end of ['Tree=1', 'end of trees', 'end of parameters']) {
    await assert.rejects(
      Model.load({ text: text.slice(0, text.indexOf(end)) }),
      failure('bad-model', /cut off/),
    );
  }
  const random = randomSource('lightgbm');
  const outcomes = new Set();
  for (let round = 0; round < 400; round++) {
    const whole = round % 2 ? of('classes').text.replace(/Tree=3\n.*(?=end of trees)/s, '') : text;
    const at = random.below(whole.indexOf('end of trees'));
    const changed =
      whole.slice(0, at) +
      ['', '-', '9', '99999999999', ' ', 'nan', '\n'][random.below(7)] +
      whole.slice(at + random.below(3));
    const model = await Model.load({ text: changed }).catch((error) => error);
    if (model instanceof Model) assert.ok(Number.isFinite(model.predictRow({}).value));
    else
      assert.ok(
        model instanceof SherwoodError && /-model$|-parameter$|^ambiguous-input$/.test(model.code),
        model,
      );
    outcomes.add(model.code ?? 'scored');
  }
  assert.ok(outcomes.has('scored') && outcomes.has('bad-model'));
});

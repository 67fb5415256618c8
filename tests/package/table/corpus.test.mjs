import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { gunzipSync } from 'node:zlib';
import { openWorkspace } from 'sherwood-ml';

const corpus = process.env.SHERWOOD_CORPUS;
const skip = !corpus && 'SHERWOOD_CORPUS is not set';

// The references are XGBoost 3.2.0's, with these settings and every fifth row held out.
const CASES = [
  { file: 'penguins.csv', target: 'species', reference: 0.017, limit: 0.05 },
  { file: 'diamonds.csv', target: 'price', reference: 547.1 },
  { file: 'flights.csv.gz', target: 'late', ignore: ['tailnum', 'time_hour'], reference: 0.4632 },
];

for (const { file, target, ignore, reference, limit = reference * 1.02 } of CASES) {
  test(`held-out error on ${file} is close to XGBoost's`, { skip }, async (t) => {
    const bytes = readFileSync(join(corpus, 'tables', file));
    const [header, ...lines] = String(file.endsWith('.gz') ? gunzipSync(bytes) : bytes)
      .trim()
      .split('\n');
    const [training, heldOut] = [false, true].map((held) =>
      lines.filter((_, row) => (row % 5 === 4) === held),
    );
    const ws = await openWorkspace();
    t.after(() => ws.close());
    const read = (lines) => ws.readTable({ text: [header, ...lines].join('\n') });
    const model = await ws.train(await read(training), {
      target,
      ignore,
      rounds: 100,
      maxDepth: 6,
      eta: 0.1,
    });
    const { values, outputs } = await ws.predict(model, await read(heldOut));

    const column = header.split(',').indexOf(target);
    const loss = (line, row) => {
      const truth = line.split(',')[column];
      if (!model.classes) return (values[row] - Number(truth)) ** 2;
      const index = model.classes.indexOf(truth);
      return -Math.log(
        outputs > 1 ? values[row * outputs + index] : index ? values[row] : 1 - values[row],
      );
    };
    const mean = heldOut.reduce((sum, line, row) => sum + loss(line, row), 0) / heldOut.length;
    const error = model.classes ? mean : Math.sqrt(mean);
    t.diagnostic(`${error.toPrecision(4)} against ${reference}`);
    assert.ok(error < limit, `${error} is not under ${limit}`);
  });
}

test('flights are predicted no worse with the planes and the hours left in', {
  skip,
}, async (t) => {
  const [header, ...lines] = String(gunzipSync(readFileSync(join(corpus, 'tables/flights.csv.gz'))))
    .trim()
    .split('\n');
  const ws = await openWorkspace();
  t.after(() => ws.close());
  const read = (keep) =>
    ws.readTable({ text: [header, ...lines.filter((_, row) => keep(row % 5))].join('\n') });
  // Two fifths of the rows keep this quick, and leave fewer for each of the 4,000 planes.
  const [training, heldOut] = [
    await read((fifth) => fifth < 2),
    await read((fifth) => fifth === 4),
  ];
  const losses = [];
  for (const ignore of [[], ['time_hour'], ['tailnum', 'time_hour']]) {
    const model = await ws.train(training, { target: 'late', ignore, eta: 0.2 });
    losses.push((await ws.assess(model, heldOut)).metrics.logloss.value);
  }
  t.diagnostic(losses.join(', '));
  assert.ok(losses[0] <= losses[2] && losses[1] <= losses[2] * 1.005);
});

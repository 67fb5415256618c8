import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { openWorkspace } from 'sherwood-ml';

const corpus = process.env.SHERWOOD_CORPUS;

test("the runs of VW's own test data give its counts and losses", {
  skip: !corpus && 'SHERWOOD_CORPUS is not set',
}, async (t) => {
  const ws = await openWorkspace();
  t.after(() => ws.close());
  const runs = JSON.parse(readFileSync(join(corpus, 'vw/runs.json')));
  let widest = 0;
  for (const { file, options, examples, average_loss: loss } of runs) {
    const run = await ws.learn(join(corpus, 'vw', file), options);
    run.learner.dispose();
    assert.deepEqual(
      [run.examples, run.averageLoss === null],
      [examples, loss === null],
      `${file} ${options}`,
    );
    widest = Math.max(widest, Math.abs(run.averageLoss - loss));
    assert.ok(widest < 1e-4, `${file} ${options}: ${run.averageLoss} against ${loss}`);
  }
  assert.equal(runs.length, 135);
  t.diagnostic(`the widest difference is ${widest.toExponential(1)}`);
});

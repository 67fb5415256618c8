/** Runs the Python of the manual's pages on exports, after the JavaScript that writes their files. */

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { root } from '../../pkg-config/shell.mjs';
import { python, skip } from '../support/judge.mjs';
import { newProject } from '../support/manual.mjs';

/** @returns the value of a Python expression at the page's end */
function runPage(page, expression) {
  const text = readFileSync(join(root, 'docs/reference', page), 'utf8');
  const code = (language) =>
    [...text.matchAll(/```(\w+)\n(.*?)```/gs)]
      .flatMap((it) => (it[1] === language ? it[2] : []))
      .join('');
  const cwd = newProject()(`${code('js')}console.log(process.cwd());`).trim();
  const script = `${code('python')}import json\nprint(json.dumps(${expression}))`;
  const env = { ...process.env, OMP_NUM_THREADS: '1' };
  return JSON.parse(execFileSync(python, ['-c', script], { cwd, env }));
}

test('the manual’s Python prices diamonds, and does better with more rounds', { skip }, () => {
  const [before, after, covered] = runPage(
    'export-python.md',
    '[(prices - rows.price).std(), (better - rows.price).std(), rows.price.between(scored.prediction_low, scored.prediction_high).mean()]',
  );
  assert.ok(after < before && before < 600, `${before} ${after}`);
  assert.ok(Math.abs(covered - 0.9) < 0.03, String(covered));
});

test('the manual’s ONNX names the penguins', { skip }, () => {
  const shares = runPage(
    'export-onnx.md',
    '[(species == rows.species).mean(), ((chances > 0.5) == (rows.species == "Gentoo")).mean()]',
  );
  assert.ok(Math.min(...shares) > 0.98, String(shares));
});

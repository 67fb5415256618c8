/**
 * Every `js` example in the docs of release 0.1.0 still runs, and prints what its page said. The
 * files are those examples to the letter, so never edit one to make this pass.
 */

import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { test } from 'node:test';
import { firstList, newProject } from '../support/manual.mjs';

const folder = new URL('../files/released-examples/', import.meta.url);

/** By each example's page, and its position there. */
const CHECKS = {
  'readme-1'(printed) {
    assert.ok(Math.abs(Number.parseFloat(printed) - 7000) < 1500, printed);
    assert.match(printed, /column: '(carat|x|y|z)'/);
  },
  'readme-2': (printed) => assert.ok(firstList(printed)[1] > 0.8, printed),
  'bandits-1'(printed) {
    assert.ok(firstList(printed)[1] > 0.95, printed);
    const [term, line] = printed.trim().split('\n').slice(-2);
    assert.equal(term, 'U^device^phone*A^id^sport');
    assert.equal(JSON.parse(line)._label_cost, -1);
  },
  'bandits-2': (printed) => assert.ok(Math.abs(Number(printed) - 5) < 0.1, printed),
  'bandits-3'(printed) {
    assert.match(printed, /^\{ kind: 'log', format: 'text' \}\naverage +since/);
    assert.match(printed, /name: '[UA]\^/);
    assert.ok(Math.abs(Number(printed.trim().split('\n').at(-1)) + 1.95) < 1e-4, printed);
  },
  'explaining-1'(printed) {
    assert.match(printed, /^Adelie bill_length_mm\n/);
    assert.ok(firstList(printed).at(0) > firstList(printed).at(-1) + 0.3, printed);
  },
  'logs-1': (printed) =>
    assert.match(printed, /^The feature "a\^x" \(slot 55432\) is 1 in the first and 2 in/),
  'policies-1': (printed) =>
    assert.match(
      printed,
      /^true\nbetter better\nIf visits < 3\b.*"coupon"\.\n.*"none"\.\n\ncoupon\n$/,
    ),
  'scoring-1'(printed) {
    const [accuracy, baseline] = printed.split(' ').map(Number);
    assert.ok(accuracy > 0.95 && Math.abs(baseline - 152 / 344) < 0.01, printed);
  },
  'sketch-1': (printed) => assert.ok(Math.abs(Number.parseFloat(printed) - 99_000) <= 100, printed),
  'tables-1': (printed) => assert.equal(printed, '53940\n'),
  'tables-2': (printed) => assert.equal(printed, '2 4\n'),
  'training-1': (printed) =>
    assert.match(printed, /^1 [\d.]+ [\d.]+\n2 .*\[ 'Adelie', 'Chinstrap', 'Gentoo' \]\n$/s),
  'workspace-1': (printed) =>
    assert.match(printed, /: 2 values, .*\n +birds +table .*\n +model +model .*output\n344\n$/),
};

test('every released example has a check', () => {
  const checked = Object.keys(CHECKS).map((name) => `${name}.mjs`);
  assert.deepEqual(readdirSync(folder).sort(), checked.sort());
});

for (const [name, check] of Object.entries(CHECKS)) {
  test(`the released example ${name} runs unchanged`, () => {
    check(newProject()(readFileSync(new URL(`${name}.mjs`, folder), 'utf8')));
  });
}

/** Runs the docs' `js` blocks. Those that need a site or an edge runtime are marked `ts`, and run in tests/install. */

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { root } from '../../pkg-config/shell.mjs';

const firstList = (printed) => JSON.parse(printed.match(/\[.*?\]/s)[0]);

/** For each page, what its examples must print, in their order. */
const CHECKS = {
  'README.md': {
    'prices a diamond and names what matters most'(printed) {
      // Real stones of that size and grade cost from 5,500 to 8,500 dollars.
      assert.ok(Math.abs(Number.parseFloat(printed) - 7000) < 1500, printed);
      assert.match(printed, /column: '(carat|x|y|z)'/);
    },
    'learns to show sport'(printed) {
      assert.ok(firstList(printed)[1] > 0.8, printed);
    },
  },
  'docs/explaining.md': {
    'explains a penguin by its bill'(printed) {
      assert.match(printed, /^Adelie bill_length_mm\n/);
      assert.ok(firstList(printed).at(0) > firstList(printed).at(-1) + 0.3, printed);
    },
  },
  'docs/scoring.md': {
    'scores penguins'(printed) {
      const [accuracy, low, high, baseline] = printed.match(/\d[\d.]*/g).map(Number);
      assert.ok(accuracy > 0.95 && low < accuracy && accuracy <= high, printed);
      assert.ok(Math.abs(baseline - 152 / 344) < 0.01 && printed.includes('\nbetter '), printed);
    },
    'gives a range of weights'(printed) {
      const [value, low, high] = printed.split(' ').map(Number);
      // The first penguin weighs 3,750 grams.
      assert.ok(low < Math.min(value, 3750) && Math.max(value, 3750) < high, printed);
      assert.ok(high - low < 1500, printed);
    },
  },
  'docs/policies.md': {
    'finds who should get a coupon'(printed) {
      assert.match(
        printed,
        /^true\nbetter better\nIf visits < 3\b.*"coupon"\.\n.*"none"\.\n\ncoupon\n$/,
      );
    },
    'finds the repeat users'(printed) {
      assert.equal(printed, 'who 200\n');
    },
  },
  'docs/workspace.md': {
    'saves what a fork made'(printed) {
      assert.match(printed, /: 2 values, .*\n +birds +table .*\n +model +model .*output\n344\n$/);
    },
  },
  'docs/training.md': {
    'reports its rounds'(printed) {
      assert.match(printed, /^1 [\d.]+ [\d.]+\n2 .*\[ 'Adelie', 'Chinstrap', 'Gentoo' \]\n$/s);
    },
  },
  'docs/logs.md': {
    'says how two examples differ'(printed) {
      assert.match(printed, /^The feature "a\^x" \(slot 55432\) is 1 in the first and 2 in/);
    },
  },
  'docs/tables.md': {
    'counts the diamonds': (printed) => assert.equal(printed, '53940\n'),
    'reads LIBSVM': (printed) => assert.equal(printed, '2 4\n'),
  },
  'docs/sketch.md': {
    'finds a percentile'(printed) {
      assert.ok(Math.abs(Number.parseFloat(printed) - 99_000) <= 100, printed);
    },
  },
  'docs/bandits.md': {
    'learns by context, explains itself and logs a decision'(printed) {
      assert.ok(firstList(printed)[1] > 0.95, printed);
      const [term, line] = printed.trim().split('\n').slice(-2);
      assert.equal(term, 'U^device^phone*A^id^sport');
      assert.equal(JSON.parse(line)._label_cost, -1);
    },
    'fits a line'(printed) {
      assert.ok(Math.abs(Number(printed) - 5) < 0.1, printed);
    },
    'learns from a log and tests on it'(printed) {
      assert.match(printed, /^\{ kind: 'log', format: 'text' \}\naverage +since/);
      assert.match(printed, /name: '[UA]\^/);
      // The logged action gets 0.975, and its cost of -1 was logged with probability 0.5.
      assert.ok(Math.abs(Number(printed.trim().split('\n').at(-1)) + 1.95) < 1e-4, printed);
    },
  },
};

for (const page of [
  'README.md',
  ...readdirSync(join(root, 'docs')).map((name) => `docs/${name}`),
]) {
  if (!page.endsWith('.md')) continue;
  const checks = CHECKS[page] ?? {};
  const examples = [...readFileSync(join(root, page), 'utf8').matchAll(/```js\n(.*?)```/gs)];

  test(`every example in ${page} has a check`, () => {
    assert.equal(examples.length, Object.keys(checks).length);
  });

  for (const [index, [claim, check]] of Object.entries(checks).entries()) {
    test(`an example in ${page} ${claim}`, () => {
      const args = ['--input-type=module', '-e', examples[index][1]];
      check(execFileSync(process.execPath, args, { cwd: root, encoding: 'utf8' }));
    });
  }
}

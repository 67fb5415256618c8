/**
 * Runs the manual's `js` blocks. One with no import continues the program before it, and a page's
 * programs share a folder. Where `text` blocks follow, they must be exactly what is printed.
 * Examples that need a site or an edge runtime are marked `ts`, and run in tests/install.
 */

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { root } from '../../pkg-config/shell.mjs';
import { assertClose } from '../support/data.mjs';
import { firstList, newProject, PAGES } from '../support/manual.mjs';

/** The numbers that a pattern captures. */
function figures(printed, pattern) {
  assert.match(printed, pattern);
  return printed.match(pattern).slice(1).map(Number);
}

const printsNothing = (printed) => assert.equal(printed, '');

/** For each page, what its prose says of each program's output, in their order. */
const CHECKS = {
  'README.md': {
    'prices a diamond'(printed) {
      // Real stones of that size and grade cost from 5,500 to 8,500 dollars.
      assert.ok(Math.abs(Number.parseFloat(printed) - 7000) < 1500, printed);
      assert.match(printed, /\nbetter\n$/);
    },
  },
  'docs/tutorial.md': {
    'loses little without the measurements, and explains a price'(printed) {
      const [error, high, shortError, shortLow] = figures(
        printed,
        /Off by \$(\d+) \(\d+ to (\d+)\).*better\nOff by \$(\d+) \((\d+) to .*better/s,
      );
      assert.ok(Math.round(20 * (shortError / error - 1)) === 1 && shortLow < high, printed);
      const [bias, carat, cut, color, clarity, price] = figures(
        printed,
        /stone: \$(\d+)\n.*: (\d+)\n.*: (\d+)\n.*: (\d+)\n.*: (\d+)\nThis stone: \$(\d+)/,
      );
      assert.ok(Math.abs(bias + carat + cut + color + clarity - price) <= 3, printed);
      assert.ok(carat > clarity && clarity > Math.max(cut, color), printed);
    },
    'quotes from the saved file, and declines a huge stone'(printed) {
      const [plain, fromForm, huge] = printed.split('\n');
      const [value, low, high] = figures(plain, /\$(\d+), .*\$(\d+) to \$(\d+)/);
      assert.ok(low < value && value < high, printed);
      assert.deepEqual([fromForm, huge], [plain, 'Ask a jeweller (extrapolation)']);
    },
  },
  'docs/reference/drift.md': {
    'finds the other units': (printed) => assert.match(printed, /^broken true .*units/),
  },
  'docs/reference/text.md': {
    'names the word': (printed) => assert.equal(printed, 'remark broken\n'),
  },
  'docs/reference/export-javascript.md': {
    'names a penguin with no library': (printed) => assert.equal(printed, 'Gentoo\n'),
  },
  'docs/reference/export-sql.md': {
    'writes a query': (printed) => assert.match(printed, /^WITH .*FROM "zoo"."penguins"/s),
  },
  'docs/reference/tuning.md': {
    'weighs a penguin to within about 250 g'(printed) {
      const [error] = figures(printed, /maxDepth: \d.*} ([\d.]+)\n/s);
      assert.ok(error > 180 && error < 300, printed);
    },
  },
  'docs/guides/predict-churn.md': {
    'ranks well where accuracy says little, and finds whom to call'(printed) {
      const [auc] = figures(printed, /^AUC ([\d.]+) on rows later .*: better/);
      const [accuracy, baseline] = figures(printed, /Accuracy (\d+)%, against (\d+)%/);
      const [threshold, recall] = figures(printed, /risk of (\d+)%, to reach (\d+)%/);
      assert.ok(auc > 0.8 && accuracy - baseline < 3, printed);
      // With true probabilities, costs of 3 and 1 put the line at 25%.
      assert.ok(Math.abs(threshold - 25) < 10 && recall >= 50, printed);
      assert.match(printed, /c17: .*leave alone\nc42: .*call about tickets\n$/);
    },
  },
  'docs/guides/predict-how-long.md': {
    'finds the chances and the medians that the customers were drawn with'(printed) {
      const found = figures(printed, /better\nmonthly: (\d+)%.* (\d+)\nyearly: (\d+)%.* (\d+)\n$/);
      assertClose(found, [30, 7, 74, 28], 0.15);
    },
  },
  'docs/guides/rank-results.md': {
    'puts the apt result first': (printed) =>
      assert.match(printed, /better\n\[ 'apt', 'loved', 'poor' \]/),
  },
  'docs/guides/predict-several-targets.md': {
    // The sample's male Gentoos average 5,485 g and 222 mm.
    'measures a penguin': (printed) =>
      assertClose(figures(printed, /g: (\d+),.*\n.*mm: (\d+),/), [5485, 222], 0.04),
  },
  'docs/guides/allow-for-exposure.md': {
    'finds the rates of claims'(printed) {
      assertClose(
        figures(printed, /better\n.* (\S+)\n.* (\S+)\n.* (\S+)\n$/),
        [0.3, 0.6, 0.1],
        0.06,
      );
    },
  },
  'docs/guides/write-your-own-loss.md': {
    'prices fewer stones too low'(printed) {
      const [usual, own] = figures(printed, /^(\d+)%.*\n(\d+)%/);
      assert.ok(own < usual * 0.6, printed);
    },
  },
  'docs/guides/restrain-the-trees.md': {
    'adds the same for both species': (printed) =>
      assert.match(printed, /adds ([1-9]\d+) g\n.* adds \1 g/),
  },
  'docs/guides/score-in-an-app.md': {
    'saves a model that beats a guess': printsNothing,
    'scores a form, and names the fields at fault'(printed) {
      assert.match(printed, /^Gentoo, \d+%\n\w+, \d+% \[unseen-category: island\]\n/);
      assert.match(printed, /check bill_length_mm\.\n\[ 'Adelie', 'Chinstrap' \]\nbill_length_mm/);
    },
  },
  'docs/guides/personalise-a-page.md': {
    'finds each favourite, and measures its lift'(printed) {
      const favourites = figures(
        printed,
        /22 .*music (\d+)%.*\n40 .*sport (\d+)%.*\n70 .*news (\d+)%/,
      );
      assert.ok(Math.min(...favourites) > 85, printed);
      // The favourites earn 30 clicks in 100, less some exploring, and news for everyone 17.7.
      const [low, high] = figures(printed, /\((\d+) to (\d+)\): better\n$/);
      assert.ok(low <= 11 && high >= 11, printed);
    },
    'shows that the bandit paid'(printed) {
      // Sport for everyone earns 18.3.
      const [clicks, gain] = figures(printed, /^(\d+) clicks .* (\d+) more .*: better\n$/);
      assert.ok(Math.abs(clicks - 28) <= 2 && Math.abs(gain - 9) <= 3, printed);
    },
  },
  'docs/reference/decider.md': {
    'chooses, and waits': (printed) => assert.match(printed, /^Show (news|sport)\n1\n$/),
  },
  'docs/guides/read-an-ab-test.md': {
    'finds a gain that the whole test hides'(printed) {
      assert.match(printed, /^A coupon for everyone: .*cannot-tell\n/);
      const [low, high] = figures(printed, /no coupons: \S+ \((\S+) to (\S+)\), better/);
      assert.ok(low < 1.5 && 1.5 < high, printed);
      assert.match(
        printed,
        /random: better\n.*\nIf orders < 3\b.*"coupon"\.\n.*"none"\.\n.*\ncoupon\n$/,
      );
      const [gain, loss, coupons] = figures(
        printed,
        /with 1: (\S+)\n.*with 8: (\S+)\n.*\n(\d+) coupons/s,
      );
      assert.ok(Math.abs(gain - 6) < 1 && Math.abs(loss + 2) < 1, printed);
      assert.ok(coupons > 700 && coupons <= 840, printed);
    },
  },
  'docs/guides/come-from-xgboost.md': {
    "scores within 1% of XGBoost's 547.1, and goes on from its file"(printed) {
      const [rmse] = figures(printed, /^RMSE ([\d.]+)\n100 rounds, and then 120\n$/);
      assert.ok(Math.abs(rmse / 547.1 - 1) < 0.01, printed);
    },
  },
  'docs/guides/come-from-vw.md': {
    'serves text and objects alike, and beats the log'(printed) {
      assert.match(printed, /^2000 events.*\n(0\.025 0\.975\n){2}0 differences\n.*: better than/);
    },
  },
  'docs/reference/errors.md': {
    'is told which option to give': (printed) =>
      assert.equal(printed, 'ambiguous-input day\ndateOrder\n2\n'),
  },
  'docs/reference/decisions.md': {
    'finds nearly all females, and says why'(printed) {
      const [threshold, recall, gain] = printed.split(/\s/, 3).map(Number);
      assert.ok(threshold < 0.5 && recall > 0.9 && gain > 0, printed);
      assert.match(printed, /body_mass_g is \d+, which raises the chance that sex is female/);
      assert.match(printed, /species is Gentoo/);
    },
  },
  'docs/reference/formulas.md': {
    'prices a stone from the columns that its formula reads'(printed) {
      const [inputs, price] = printed.split('\n');
      assert.equal(inputs, "[ 'color', 'x', 'y', 'z' ]");
      assert.ok(price > 4500 && price < 7500, printed);
    },
  },
  'docs/reference/explaining.md': {
    'explains a penguin by its bill'(printed) {
      assert.match(printed, /^Adelie bill_length_mm\n/);
      assert.ok(firstList(printed).at(0) > firstList(printed).at(-1) + 0.3, printed);
    },
  },
  'docs/reference/scoring.md': {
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
  'docs/reference/policies.md': {
    'finds the repeat users'(printed) {
      assert.equal(printed, 'who 200\n');
    },
  },
  'docs/reference/workspace.md': {
    'saves what a fork made'(printed) {
      assert.match(printed, /: 2 values, .*\n +birds +table .*\n +model +model .*output\n344\n$/);
    },
  },
  'docs/reference/training.md': {
    'reports its rounds'(printed) {
      assert.match(printed, /^1 [\d.]+ [\d.]+\n2 .*\[ 'Adelie', 'Chinstrap', 'Gentoo' \]\n$/s);
    },
  },
  'docs/reference/logs.md': {
    'says how two examples differ'(printed) {
      assert.match(printed, /^The feature "a\^x" \(slot 55432\) is 1 in the first and 2 in/);
    },
  },
  'docs/reference/tables.md': {
    'counts the diamonds': (printed) => assert.equal(printed, '53940\n'),
    'reads LIBSVM': (printed) => assert.equal(printed, '2 4\n'),
  },
  'docs/reference/export-python.md': { 'writes a module': printsNothing },
  'docs/reference/export-onnx.md': { 'writes a model': printsNothing },
  'docs/reference/sketch.md': {
    'finds a percentile'(printed) {
      assert.ok(Math.abs(Number.parseFloat(printed) - 99_000) <= 100, printed);
    },
  },
  'docs/reference/bandits.md': {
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

/** @returns {{ code: string, shown?: string }[]} each program, with any output that follows it */
function programsOf(page) {
  const programs = [];
  const blocks = readFileSync(join(root, page), 'utf8').matchAll(/^```(js|text)\n(.*?)^```/gms);
  for (const [, language, block] of blocks) {
    const last = programs.at(-1);
    if (language === 'text') {
      if (last) last.shown = (last.shown ?? '') + block;
    } else if (last && !/^import /m.test(block)) last.code += block;
    else programs.push({ code: block });
  }
  return programs;
}

test('every check has a page', () => {
  assert.deepEqual(
    Object.keys(CHECKS).filter((page) => !PAGES.includes(page)),
    [],
  );
});

for (const page of PAGES.filter((name) => !name.startsWith('docs/reference/api/'))) {
  const checks = Object.entries(CHECKS[page] ?? {});
  const programs = programsOf(page);

  test(`every program in ${page} has a check`, () => {
    assert.equal(programs.length, checks.length);
  });

  let run;
  for (const [index, [claim, check]] of checks.entries()) {
    test(`a program in ${page} ${claim}`, () => {
      run ??= newProject();
      const { code, shown } = programs[index];
      const printed = run(code);
      check(printed);
      if (shown !== undefined) assert.equal(printed, shown);
    });
  }
}

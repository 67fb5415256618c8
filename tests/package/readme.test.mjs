import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { root } from '../../pkg-config/shell.mjs';

const examples = [...readFileSync(join(root, 'README.md'), 'utf8').matchAll(/```js\n(.*?)```/gs)];
const printedBy = ([, code]) =>
  execFileSync(process.execPath, ['--input-type=module', '-e', code], {
    cwd: root,
    encoding: 'utf8',
  });

test("the README's tree example prices a diamond and shows a split", () => {
  const printed = printedBy(examples[0]);
  // Real stones of that size and grade cost from 5,500 to 8,500 dollars.
  assert.ok(Math.abs(Number.parseFloat(printed) - 7000) < 1500, printed);
  assert.match(printed, /column: 'carat'/);
});

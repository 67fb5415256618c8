import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { Model } from 'sherwood-ml';

const plain = (value) => JSON.parse(JSON.stringify(value));

for (const version of [2, 3, 4, 5]) {
  const stored = (name) =>
    readFileSync(new URL(`../../formats/model-v${version}/${name}`, import.meta.url));
  for (const [file, expected] of Object.entries(JSON.parse(stored('expected.json')))) {
    test(`a version ${version} model opens whole: ${file}`, async () => {
      const model = await Model.load(stored(file));
      for (const [member, value] of Object.entries(expected.members)) {
        assert.deepEqual(plain(model[member]), value, member);
      }
      for (const { row, prediction } of expected.rows) {
        assert.deepEqual(plain(model.predictRow(row)), prediction);
      }
    });
  }
}

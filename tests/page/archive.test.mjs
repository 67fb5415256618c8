import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { gunzipSync } from 'node:zlib';
import { build } from 'esbuild';
import { generator } from '../../benches/data.mjs';
import { root } from '../../pkg-config/shell.mjs';
import { scratchFolder } from '../support/data.mjs';

const outfile = join(scratchFolder(), 'archive.mjs');
const entryPoints = [join(root, 'www/src/workspace/legacyTar.ts')];
await build({ entryPoints, outfile, bundle: true, format: 'esm' });
const { importTar } = await import(pathToFileURL(outfile));

/** The page's last tar writer made this, from a table and a run. It never changes. */
const sound = Uint8Array.from(
  gunzipSync(readFileSync(new URL('fixtures/items-v2.tar.gz', import.meta.url))),
);

test('a tar export of version 2 imports whole, and not at all if it is cut short', async () => {
  const [table, model] = await importTar(new Blob([sound]));
  assert.deepEqual(
    [table.name, table.file.name, await table.file.text(), model.sourceId, model.run.seconds],
    ['rents', 'r.csv', 'x,y\n1,2\n', table.id, Number.NaN],
  );
  const cut = sound.subarray(0, Buffer.from(sound).lastIndexOf('{}'));
  await assert.rejects(importTar(new Blob([cut])), /cut short/);
});

test('a mutated tar export imports as items or is refused as damaged', async () => {
  const uniform = generator(1979);
  const below = (count) => Math.floor(uniform() * count);
  const used = [...sound.keys()].filter((at) => sound[at] !== 0);
  const tally = { imported: 0, refused: 0 };
  for (let trial = 0; trial < 2000; trial++) {
    const bytes = sound.slice(0, trial % 10 ? sound.length : below(sound.length));
    for (let change = below(3); change >= 0; change--) {
      bytes[used[below(used.length)]] = trial % 2 ? below(256) : sound[used[below(used.length)]];
    }
    const outcome = await importTar(new Blob([bytes])).catch((error) => error);
    if (outcome instanceof Error) assert.match(outcome.message, /damaged|later release/);
    else assert.ok(outcome.every(({ file, kind }) => file.size < sound.length && kind));
    tally[outcome instanceof Error ? 'refused' : 'imported']++;
  }
  assert.ok(tally.imported > 100 && tally.refused > 100, JSON.stringify(tally));
});

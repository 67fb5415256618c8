import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { build } from 'esbuild';
import { generator } from '../../benches/data.mjs';
import { root } from '../../pkg-config/shell.mjs';
import { scratchFolder } from '../support/data.mjs';

const outfile = join(scratchFolder(), 'archive.mjs');
const entryPoints = [join(root, 'www/src/workspace/archive.ts')];
await build({ entryPoints, outfile, bundle: true, format: 'esm' });
const { exportItems, importItems } = await import(pathToFileURL(outfile));

test('a mutated archive imports as items or is refused as damaged', async () => {
  const items = [
    { id: 'a', kind: 'table', name: 'rents', read: {}, file: new File(['x,y\n1,2\n'], 'r.csv') },
    { id: 'b', kind: 'model', name: 'Run 1', sourceId: 'a', file: new File(['{}'], 'm.json') },
  ];
  const sound = new Uint8Array(await exportItems(items).arrayBuffer());
  const uniform = generator(1979);
  const below = (count) => Math.floor(uniform() * count);
  const used = [...sound.keys()].filter((at) => sound[at] !== 0);
  const tally = { imported: 0, refused: 0 };
  for (let trial = 0; trial < 2000; trial++) {
    const bytes = sound.slice(0, trial % 10 ? sound.length : below(sound.length));
    for (let change = below(3); change >= 0; change--) {
      bytes[used[below(used.length)]] = trial % 2 ? below(256) : sound[used[below(used.length)]];
    }
    const outcome = await importItems(new Blob([bytes])).catch((error) => error);
    if (outcome instanceof Error) assert.match(outcome.message, /damaged|later release/);
    else assert.ok(outcome.every(({ file, kind }) => file.size < sound.length && kind));
    tally[outcome instanceof Error ? 'refused' : 'imported']++;
  }
  assert.ok(tally.imported > 100 && tally.refused > 100, JSON.stringify(tally));
});

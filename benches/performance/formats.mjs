/** Reading Parquet, Arrow and xlsx beside Polars and pyarrow. */

import { statSync } from 'node:fs';
import { join } from 'node:path';
import { root, run as runProgram } from '../../pkg-config/shell.mjs';
import { compare, folder, inPython } from './compare.mjs';
import { fourDecimals, readerInPage, writeCsv } from './csv.mjs';
import { withPeers } from './peers.mjs';

const READERS = { parquet: ['polars', 'pyarrow'], arrow: ['polars', 'pyarrow'], xlsx: ['polars'] };

/** @param {import('./compare.mjs').Stage} stage */
export async function run(stage) {
  const [peers, csv] = [await withPeers(stage), writeCsv(100, fourDecimals)];
  for (const [format, libraries] of Object.entries(READERS)) {
    const path = join(folder, `rows.${format}`);
    await runProgram(peers.python, [
      join(root, 'benches/performance/table_peer.py'),
      csv.path,
      path,
    ]);
    await compare(`${format}, ${Math.round(statSync(path).size / 1e6)} MB`, 'Largest x0', [
      ...libraries.map((name) => inPython(peers, name, ['table_peer.py', path], name)),
      await readerInPage(stage, path, 2),
    ]);
  }
}

import { after, test } from 'node:test';
import { openWorkspace } from 'sherwood-ml';
import { initdb, skipWithout, startPostgresql } from '../support/databases.mjs';
import { checkDialect, sqlCases } from '../support/sql-checks.mjs';
import { lightgbmModels, trainedModels, xgboostModels } from './models.mjs';

const ws = await openWorkspace();
after(() => ws.close());
const cases = await sqlCases(ws, [
  ...(await trainedModels(ws)),
  ...(await xgboostModels()),
  ...(await lightgbmModels()),
]);

test('DuckDB runs the default SQL', { skip: skipWithout() }, (t) =>
  checkDialect(t, { engine: 'duckdb' }, undefined, cases),
);

test('SQLite runs its SQL', { skip: skipWithout() }, (t) =>
  checkDialect(t, { engine: 'sqlite' }, 'sqlite', cases),
);

test('PostgreSQL runs its SQL', { skip: skipWithout({ PostgreSQL: initdb }) }, async (t) =>
  checkDialect(t, await startPostgresql(t), 'postgresql', cases),
);

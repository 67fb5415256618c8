import { after, test } from 'node:test';
import { openWorkspace } from 'sherwood-ml';
import { trainedModels, xgboostModels } from '../exports/models.mjs';
import { checkTasksInSql, taskCases } from '../exports/tasks.mjs';
import { skipWithout, startMysql, useMysql } from '../support/databases.mjs';
import { checkDialect, sqlCases } from '../support/sql-checks.mjs';

const mysqld = await useMysql();
const ws = await openWorkspace();
after(() => ws.close());

test('MySQL runs its SQL', { skip: skipWithout({ MySQL: mysqld }) }, async (t) => {
  const models = [...(await trainedModels(ws)), ...(await xgboostModels())];
  const database = await startMysql(t, mysqld);
  await checkDialect(t, database, 'mysql', await sqlCases(ws, models));
  await checkTasksInSql(t, database, 'mysql', await taskCases(ws));
});

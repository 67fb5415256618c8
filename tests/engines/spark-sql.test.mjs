import { after, test } from 'node:test';
import { openWorkspace } from 'sherwood-ml';
import { trainedModels, xgboostModels } from '../exports/models.mjs';
import { checkTasksInSql, taskCases } from '../exports/tasks.mjs';
import { skipWithout } from '../support/databases.mjs';
import { checkDialect, sqlCases } from '../support/sql-checks.mjs';

const ws = await openWorkspace();
after(() => ws.close());

test('Spark runs its SQL', { skip: skipWithout() }, async (t) => {
  const models = [...(await trainedModels(ws)), ...(await xgboostModels())];
  await checkDialect(t, { engine: 'spark' }, 'spark', await sqlCases(ws, models));
  await checkTasksInSql(t, { engine: 'spark' }, 'spark', await taskCases(ws));
});

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { after, test } from 'node:test';
import { openWorkspace } from 'sherwood-ml';
import { simulateLog } from '../../benches/experiments.mjs';
import { assertClose } from '../support/data.mjs';
import { python, skip } from '../support/judge.mjs';
import { awkwardPolicy, edgeCases, exported } from '../support/policies.mjs';

const ws = await openWorkspace();
after(() => ws.close());
const run = (code, input) =>
  JSON.parse(execFileSync(python, ['-c', code], { input: JSON.stringify(input) }));

test("IPS and SNIPS equal vw-estimators'", { skip }, async () => {
  const rows = simulateLog({ rows: 2000, skew: 5, rewards: 'revenue', effect: 0.5 }, 1);
  const log = await ws.logFromTable(await ws.table(rows), {
    action: 'action',
    reward: 'reward',
    probability: 'p',
  });
  const probabilities = { a: 0.7, b: 0.05, c: 0.25 };
  const { ips, snips } = await ws.evaluate(log, { probabilities });
  const code = `
import json, sys
from estimators.bandits import ips, snips
estimators = [ips.Estimator(), snips.Estimator()]
for logged, reward, predicted in json.load(sys.stdin):
    for estimator in estimators:
        estimator.add_example(logged, reward, predicted)
print([estimator.get() for estimator in estimators])`;
  assertClose(
    [ips.value, snips.value],
    run(
      code,
      rows.map((row) => [row.p, row.reward, probabilities[row.action]]),
    ),
    1e-7,
  );
});

test("SQLite chooses by a tree's SQL as the tree does, whatever the names", { skip }, async () => {
  const { tree, rows } = await awkwardPolicy(ws);
  const code = `
import json, sqlite3, sys
expression, rows = json.load(sys.stdin)
database = sqlite3.connect(":memory:")
names = ", ".join('"' + name.replace('"', '""') + '"' for name in rows[0])
database.execute(f"CREATE TABLE t ({names})")
database.executemany("INSERT INTO t VALUES (?, ?)", [list(row.values()) for row in rows])
print(json.dumps([action for action, in database.execute(f"SELECT {expression} FROM t")]))`;
  assert.deepEqual(
    run(code, [tree.toSql(), rows]),
    rows.map((row) => tree.choose(row).action),
  );
});

test('SQLite and the exported function agree at thresholds, cases and booleans', {
  skip,
}, async () => {
  const cases = await edgeCases(ws);
  const code = `
import json, sqlite3, sys
def run(expression, kind, cells):
    database = sqlite3.connect(":memory:")
    database.execute(f"CREATE TABLE t (c {kind})")
    database.executemany("INSERT INTO t VALUES (?)", [[cell] for cell in cells])
    return [action for action, in database.execute(f"SELECT {expression} FROM t")]
print(json.dumps([run(*case) for case in json.load(sys.stdin)]))`;
  const found = run(
    code,
    cases.map(({ tree, type, cells }) => [tree.toSql(), type, cells]),
  );
  for (const [at, { tree, cells }] of cases.entries()) {
    const expected = cells.map((c) => tree.choose({ c }).action);
    assert.equal(new Set(expected).size, 2, tree.toRules());
    assert.deepEqual(found[at], expected, tree.toSql());
    assert.deepEqual(
      cells.map((c) => exported(tree)({ c })),
      expected,
      tree.toJavaScript(),
    );
  }
});

import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { openWorkspace } from 'sherwood-ml';
import { failure, simulatedRows } from '../../support/data.mjs';

const ws = await openWorkspace();
after(() => ws.close());

test('rows come back as they went in, and summaries count them', async () => {
  const rows = simulatedRows(500).map((row, at) => ({ ...row, day: `2024-01-${10 + (at % 5)}` }));
  const table = await ws.table(rows);
  assert.deepEqual(await ws.rows(table, { start: 1, step: 200 }), [rows[1], rows[201], rows[401]]);
  assert.deepEqual(await ws.rows(await ws.readTable(await ws.toCsv(table)), { count: 500 }), rows);
  const [age, colour, day] = await ws.summarize(table, {
    columns: ['age', 'colour', 'day'],
    bins: 2,
  });
  const count = (test) => rows.filter(test).length;
  assert.deepEqual(
    [age.edges, age.counts],
    [
      [0, 19.5, 39],
      [count((row) => row.age !== null && row.age < 20), count((row) => row.age >= 20)],
    ],
  );
  assert.deepEqual(
    colour.counts,
    colour.categories.map((name) => count((row) => row.colour === name)),
  );
  assert.equal(colour.counts[0] + colour.counts[1] + colour.others + colour.missing, 500);
  assert.deepEqual(
    [day.min, day.median, day.counts],
    [Date.UTC(2024, 0, 10), Date.UTC(2024, 0, 12), [200, 300]],
  );
  await assert.rejects(
    ws.summarize(table, { columns: ['colur'] }),
    failure('unknown-column', /"colour"/),
  );
});

test('dates come back as written, or as they were understood', async () => {
  const table = await ws.readTable({ text: 'day,n\n25/03/2024,1\n05/04/2024 14:30,2\n,3\n' });
  const days = async (dates) => (await ws.rows(table, { dates })).map(({ day }) => day);
  assert.deepEqual(await days(), ['25/03/2024', '05/04/2024 14:30', null]);
  assert.deepEqual(await days('iso'), ['2024-03-25', '2024-04-05T14:30:00', null]);
  await assert.rejects(days('utc'), failure('bad-parameter', /'iso'/));
});

test('no text of a CSV export can run as a formula', async () => {
  const table = await ws.table({
    columns: {
      '=name': ['=1+2', '@SUM(A1)', 'a;=b', '-x', '+3', 'say "hi"\n'],
      n: [-1, 2, 3, 4, 5, null],
    },
  });
  const csv = await ws.toCsv(table, { append: { guess: ['NA', '007', '=A1', 'a', 'a', 'a'] } });
  const lines = [
    "'=name,n,guess",
    "'=1+2,-1,NA",
    "'@SUM(A1),2,007",
    `"a;=b",3,'=A1`,
    "'-x,4,a",
    '+3,5,a',
    '"say ""hi""",,a',
    '',
  ];
  assert.equal(await csv.text(), lines.join('\n'));
  await assert.rejects(
    ws.toCsv(table, { append: { short: [1] } }),
    failure('bad-parameter', /6 rows/),
  );
});

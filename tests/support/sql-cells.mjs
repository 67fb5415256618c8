/** Cells of each SQL type, and names and labels that could break out of their quotes. */

/** A model whose prediction tells each of these cells of the column `c` from the others. */
export async function modelOf(ws, cells, reading, options) {
  const rows = Array.from({ length: 20 * cells.length }, (_, at) => ({
    c: cells[at % cells.length],
    y: (at % cells.length) + 1,
  }));
  const settings = { target: 'y', rounds: 6, eta: 0.7, neutralMissing: true, keep: ['c'] };
  return ws.train(await ws.table(rows, reading), { ...settings, ...options });
}

export const AWKWARD = [
  "x'); DROP TABLE t; --",
  'a"b`c\\',
  // biome-ignore lint/suspicious/noTemplateCurlyInString: Spark expands this in a query's text.
  '</script>${java:vm}',
  '__proto__',
  'v1',
  'a\nb\u2028?%s',
];

export async function awkwardModel(ws) {
  const rows = Array.from({ length: 360 }, (_, at) => ({
    ...Object.fromEntries(
      AWKWARD.slice(0, 5)
        .filter((it) => !it.includes('$'))
        .map((name, own) => [name, own % 2 ? AWKWARD[(at >> own) % 6] : (at >> own) % 5]),
    ),
    y: AWKWARD[((at % 5) + ((at >> 1) % 6) + ((at >> 2) % 5) + ((at >> 3) % 6)) % 3],
  }));
  return {
    model: await ws.train(await ws.table(rows), { target: 'y', rounds: 4, maxDepth: 4 }),
    rows,
  };
}

const DAYS = [
  '1999-12-31',
  '2000-02-29',
  '2000-03-01',
  '2023-12-31',
  '2024-01-01',
  '2024-02-29',
  '2024-12-31',
];

/**
 * @returns {Promise<object[]>} each with the `rows` of a table and their `types`, and either an
 * `error`, or the rows that they are `meant` as
 */
export async function cellCases(ws) {
  const cases = [];
  const rowsOf = (cells) => cells.map((c) => ({ c }));
  const reads = (name, model, type, cells, { meant = cells, ...more } = {}) =>
    cases.push({
      name: `${name}, as ${type}`,
      model,
      types: { c: type },
      rows: rowsOf([...cells, null]),
      meant: rowsOf([...meant, null]),
      ...more,
    });
  const refuses = (model, type, cells, more) => {
    for (const cell of cells)
      reads(`${cell} is refused`, model, type, [cell], { error: /needs a/, ...more });
  };

  const numbers = await modelOf(ws, [-2, 0.1, 0.3, 7, 1500, -9.9, 'n.c.'], {
    missing: [-9.9, 'n.c.'],
  });
  reads('numbers', numbers, 'text', [
    ' 7 ',
    '-2',
    '+.3',
    '1.5E3',
    '',
    'NA',
    'none',
    '-',
    'n.c.',
    '-9.90',
    'NaN',
  ]);
  reads('numbers', numbers, 'INTEGER', [-2, 0, 7, 1500]);
  reads('numbers', numbers, 'DECIMAL(9, 2)', [0.1, 0.3, -9.9]);
  reads('numbers', numbers, 'float', [0.1, 0.3, -9.9]);
  reads('tiny and huge numbers', numbers, 'double', [1e-60, -1e-60, 3e38, -3e38]);
  reads('NaN', numbers, 'double', ['NaN', 7], { except: ['mysql'] });
  refuses(numbers, 'text', ['seven', '1,234', '7 kg', '1_000', 'inf']);
  refuses(numbers, 'double', [1e39]);

  const commas = await modelOf(ws, ['0,5', '20,5', '1.500,5'], { decimal: ',' });
  reads('numbers that had decimal commas', commas, 'double', [0.5, 1.501, 20.5, 1501]);
  refuses(commas, 'text', ['1.501']);

  for (const pair of [
    [0, 1],
    ['no', 'yes'],
    [false, true],
    ['N', 'Y'],
  ]) {
    const model = await modelOf(ws, [...pair, null]);
    reads(`${pair}`, model, 'BOOLEAN', [true, false]);
    reads(`${pair}`, model, 'INTEGER', [1, 0]);
    reads(`${pair}`, model, 'text', ['TRUE', 'false', ' Yes', 'no', 'y', 'F', '1.0', '0', 'n/a']);
  }

  const towns = await modelOf(
    ws,
    ['Lyon', 'Île de Ré', 'Straße', 'Москва', 'Na', 'None', 'n.c.', null],
    { missing: ['n.c.', ''] },
  );
  reads('labels', towns, 'text', [
    'Lyon',
    ' LYON\t',
    'Lyón',
    'ÎLE DE RÉ',
    'Île de Ré'.normalize('NFD'),
    'île\u00a0 de   ré',
    'STRASSE',
    'МОСКВА',
    'москва',
    'Na',
    'NA',
    'Nan',
    'none',
    'n.c.',
    ' n.c.',
    '',
    ' ',
    'NULL',
    'Oslo',
    'yes',
  ]);
  const codes = ['aB', 'Ab', 'AB', 'ab', 'cD', 'Cd', 'CD', 'cd'];
  reads('labels that differ in case', await modelOf(ws, codes), 'text', [
    ...codes,
    'aB ',
    'N/A',
    'ef',
  ]);
  const ids = await modelOf(ws, ['1', '2', '007', '2.50', '-3', null], {
    types: { c: 'category' },
  });
  reads('labels that are numbers', ids, 'INTEGER', [1, 2, 7, -3, 4]);
  reads('labels that are numbers', ids, 'double', [1, 2, 7, 2.5, -3]);
  reads('labels that are numbers', ids, 'text', ['1.0', '2.00', '007', '07', '2.5', '2.50']);

  const times = DAYS.flatMap((day) =>
    ['00:00:00', '10:30:00', '10:30:01', '23:59:59'].map((time) => `${day} ${time}`),
  );
  const dates = await modelOf(ws, times, {}, { colsampleBynode: 0.3, rounds: 25, time: false });
  reads('days', dates, 'DATE', DAYS);
  reads('times', dates, 'timestamp', [...times, '2024-01-01 10:30:00.999']);
  reads(
    'times',
    dates,
    'instant',
    times.map((it) => `${it}+00:00`),
  );
  const zoned = ['T00:10Z', 't23:30:00.5-01:00', ' 04:00:01+05:30', 'T10:30'].flatMap((time) =>
    DAYS.map((day) => day + time),
  );
  reads('times', dates, 'text', [...DAYS, ...zoned, ' 2024-01-01 ', '', 'NA', '-']);
  reads(
    'short zones',
    dates,
    'text',
    ['2024-01-01 11:30:00+01', '2024-01-01 09:00-0130', '2024-01-01 10:30 UTC'],
    { except: ['sqlite'] },
  );
  refuses(dates, 'text', [
    '05/03/2024',
    '2023-02-29',
    '2024-04-31',
    '2024-01-00',
    '2024-01-01 24:00',
    'now',
    '12:30',
  ]);

  const { model, rows } = await awkwardModel(ws);
  const columns = Object.keys(rows[0]).slice(0, 3);
  const names = [...columns, 'prediction', ...model.classes.map((it) => `probability_${it}`)];
  const table = 'my "ta`ble\'; --';
  cases.push({ name: 'awkward names and labels', model, rows, options: { columns }, names });
  cases.push({
    name: 'an awkward table',
    model: numbers,
    rows: rowsOf([7]),
    table,
    except: ['spark'],
  });
  cases.push({
    name: 'a subquery',
    model: numbers,
    rows: rowsOf([1, 2]),
    meant: rowsOf([14]),
    options: { from: { query: 'SELECT 7 * c AS c FROM t WHERE c > 1 -- the second' } },
  });
  const sql = 'SELECT 1 AS source, c, 2 AS value FROM t';
  cases.push({
    name: "columns named as the query's own tables are",
    model: numbers,
    rows: rowsOf([7]),
    options: { from: { query: sql }, columns: undefined },
    names: ['source', 'c', 'value', 'prediction'],
  });
  return cases;
}

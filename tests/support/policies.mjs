import { generator } from '../../benches/data.mjs';

/** A tree with every kind of split, over names and labels that could break out of their quotes. */
export async function awkwardPolicy(ws) {
  const [size, shop, odd] = [
    'size"); --',
    "o'shop\\`</script>",
    'x\'); DROP TABLE t; --"\\\u2028z',
  ];
  const actions = ["don't", 'a"b\\', '</script>'];
  const rows = Array.from({ length: 1800 }, (_, at) => ({
    [size]: at % 11 === 0 ? null : (at % 7) / 10,
    [shop]: [odd, 'plain', null, 'other', 'more'][at % 5],
  }));
  const right = (row) =>
    row[size] === null || row[size] < 0.3 ? Number(row[shop] === odd) : row[shop] === null ? 2 : 1;
  const decisions = rows.map((row, at) => ({
    ...row,
    action: actions[at % 3],
    reward: Number(at % 3 === right(row)),
  }));
  const log = await ws.logFromTable(await ws.table(decisions), {
    action: 'action',
    reward: 'reward',
    probability: 'uniform',
  });
  return {
    tree: (await ws.findPolicy(log, { depth: 2 })).tree,
    rows: [...rows.slice(0, 400), { [size]: 9, [shop]: 'unseen' }],
  };
}

/** What a tree's exported function chooses for a row. */
export const exported = (tree) => new Function(`${tree.toJavaScript()}; return choose;`)();

/** An even A/B test with the outcome `r`. `draw` gives a row's other cells. */
export function abTest(count, seed, draw, outcome) {
  const uniform = generator(seed);
  return Array.from({ length: count }, (_, at) => {
    const row = { ...draw(uniform, at), a: uniform() < 0.5 ? 'A' : 'B' };
    return { ...row, r: outcome(row, uniform) };
  });
}

export const abLog = async (ws, rows, options) =>
  ws.logFromTable(await ws.table(rows), {
    action: 'a',
    reward: 'r',
    probability: 'uniform',
    ...options,
  });

/**
 * Trees that each ask one question, with cells at its edges and the SQL type of their column `c`.
 * @returns {Promise<{ tree: import('sherwood-ml').Policy, type: string, cells: unknown[] }[]>}
 */
export async function edgeCases(ws) {
  const cases = [];
  const grow = async (values, favoured, probes, reading) => {
    const rows = Array.from({ length: 120 * values.length }, (_, at) => {
      const [c, a] = [values[(at >> 1) % values.length], at % 2 ? 'B' : 'A'];
      return { c, a, r: Number(favoured.includes(c) === (a === 'B')) };
    });
    const design = { action: 'a', reward: 'r', probability: 'uniform' };
    const log = await ws.logFromTable(await ws.table(rows, reading), design);
    const { tree } = await ws.findPolicy(log, { depth: 1, minLeafSize: 5 });
    for (const [type, cells] of Object.entries(probes(tree.nodes[0]))) {
      cases.push({ tree, type, cells: [...cells, null] });
    }
  };
  const around = ({ threshold }) => {
    const cells = Array.from({ length: 41 }, (_, at) => threshold * (1 + (at - 20) * 1e-8));
    return { 'DOUBLE PRECISION': [...cells, Math.fround(threshold)] };
  };
  for (const values of [
    [0.1, 0.2, 0.3, 0.4],
    [-0.4, -0.3, -0.1, -0.05],
    [1.7e9, 1.71e9, 1.72e9, 1.73e9],
  ]) {
    await grow(values, values.slice(0, 2), around);
  }
  const text =
    (...cells) =>
    () => ({ 'VARCHAR(40)': cells });
  await grow(['Lyon', 'Nice', 'Metz'], ['Lyon'], text('Lyon', 'LYON', ' lyon ', 'Lyón', 'Nice'));
  await grow(
    ['Île de Ré', 'Nice', 'Metz'],
    ['Île de Ré'],
    text('Île de Ré', 'ÎLE DE RÉ', 'Île de Ré'.normalize('NFD'), 'île  de   ré', 'Ile de Re'),
  );
  const codes = ['aB', 'Ab', 'AB', 'ab', 'cD', 'Cd', 'CD', 'cd'];
  await grow(codes, ['aB'], text(...codes, 'aB '));
  await grow(['Lyon', 'Nice', null], [null], text('Lyon', '', 'N/A', 'Na'));
  const coded = () => ({ 'DOUBLE PRECISION': [-999, -998, 1, 4] });
  await grow([1, 2, 3, 4, -999], [3, 4, -999], coded, { missing: [-999] });
  await grow(['Lyon', 'Nice', 'n.c.'], ['n.c.'], text('Lyon', 'n.c.'), { missing: ['n.c.'] });
  await grow(['Straße', 'Weg', 'Platz'], ['Straße'], text('STRASSE', 'straße', 'Weg'));
  const truths = () => ({
    BOOLEAN: [true, false],
    INTEGER: [1, 0],
    'VARCHAR(40)': ['true', 'FALSE', 'Yes', 'no', '1', '0'],
  });
  for (const values of [
    [true, false],
    ['yes', 'no'],
    ['Y', 'N'],
    [1, 0],
  ]) {
    await grow(values, [values[0]], truths);
  }
  return cases;
}

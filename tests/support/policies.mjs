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

/** Simulated experiments in which each row's true gain is known. */

import { generator } from '../data.mjs';

/**
 * @typedef {{ x: number, y: number, z: number, u: number, v: number, kind: string }} Context
 * @typedef {object} World
 * @property {keyof typeof SHAPES} shape
 * @property {number} rows
 * @property {number} size what the shape is multiplied by. An amount's noise has a deviation of 1
 * @property {'amounts' | 'clicks' | 'revenue'} [outcomes]
 * @property {number} [visits] how many rows each user has, who keeps one action
 */

/** For each action but `none`, its gain. @satisfies {Record<string, ((row: Context) => number)[]>} */
export const SHAPES = {
  none: [() => 0],
  equal: [() => 1],
  'equal for two actions': [() => 1, () => 1],
  step: [({ x }) => (x < 0.3 ? 2 : -0.5)],
  smooth: [({ x, y }) => 4 * (x - 0.5) + 0.7 * Math.sin(6 * y) + 0.2],
  interaction: [({ x, y }) => (x > 0.5 && y < 0.5 ? 3 : -0.3)],
  category: [({ kind, z }) => (kind === 'k1' ? 2 : kind === 'k2' ? z : -0.5)],
  'two actions': [({ x }) => 3 * (x - 0.5), ({ y }) => 3 * (y - 0.5)],
};

export const ACTIONS = ['none', 'coupon', 'call'];

/** The chance of a click is a tenth of the mean amount. */
const scaleOf = (/** @type {World} */ { outcomes = 'amounts' }) =>
  outcomes === 'amounts' ? 1 : 0.1;

/** @type {(world: World, row: Context, action: string | number) => number} */
export function trueGain(world, row, action) {
  const gain = SHAPES[world.shape][ACTIONS.indexOf(String(action)) - 1];
  return gain ? scaleOf(world) * world.size * gain(row) : 0;
}

/** @param {() => number} uniform */
function drawContext(uniform) {
  const [x, y, z, u, v] = Array.from({ length: 5 }, () => Number(uniform().toFixed(4)));
  return { x, y, z, u, v, kind: `k${Math.floor(4 * uniform())}` };
}

/** @param {number} count */
export function freshRows(count) {
  const uniform = generator(987_654_321);
  return Array.from({ length: count }, () => drawContext(uniform));
}

/** @type {(world: World, seed: number) => (Context & { action: string, outcome: number })[]} */
export function simulate(world, seed) {
  const { shape, rows, outcomes = 'amounts', visits = 1 } = world;
  const uniform = generator(Math.imul(seed, 2_654_435_761) || 1);
  const normal = () => Math.sqrt(-2 * Math.log(uniform())) * Math.cos(2 * Math.PI * uniform());
  return Array.from({ length: rows / visits }, (_, user) => {
    const [context, own] = [drawContext(uniform), visits > 1 ? normal() : 0];
    const action = ACTIONS[Math.floor(uniform() * (SHAPES[shape].length + 1))];
    const usual = 2.5 + 2 * context.y + Math.sin(5 * context.z) + (context.kind === 'k3' ? 1 : 0);
    const mean = scaleOf(world) * (usual + own) + trueGain(world, context, action);
    const draw = {
      amounts: () => mean + normal(),
      clicks: () => Number(uniform() < mean),
      revenue: () => (uniform() < mean ? -Math.log(uniform()) : 0),
    }[outcomes];
    const who = visits > 1 && { user: `u${user}` };
    return Array.from({ length: visits }, () => ({ ...who, ...context, action, outcome: draw() }));
  }).flat();
}

/**
 * @template Result
 * @param {import('sherwood-ml').Workspace} ws
 * @param {object[]} rows
 * @param {(log: import('sherwood-ml').Log) => Promise<Result>} use
 */
export async function withLog(ws, rows, use) {
  const table = await ws.table(rows);
  const design = { action: 'action', reward: 'outcome', probability: 'uniform' };
  const log = await ws.logFromTable(table, design);
  return use(log).finally(() => [table, log].map((it) => it.dispose()));
}

/** @param {World} world */
export function describe({ shape, rows, size, outcomes = 'amounts', visits }) {
  const users = visits ? `, ${visits} for each user` : '';
  return [
    shape === 'none' ? shape : `${shape} × ${size}`,
    `${rows.toLocaleString('en')} ${outcomes}${users}`,
  ];
}

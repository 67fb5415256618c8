/** Keeping the worker within the workspace's memory budget. */

import { overBudget } from '../runtime/budget.js';
import type { Engine } from '../runtime/builds.js';
import type { Growth } from '../runtime/protocol.js';
import type { Heap } from '../workspace/types.js';

let engine: Engine | undefined;
let budget = Number.POSITIVE_INFINITY;
/** What the idle engine takes, which is mostly its threads' stacks. */
let idle = 0;

export function setBudget(running: Engine, bytes: number): void {
  [engine, budget, idle] = [running, bytes, running.bytesInUse()];
}

export function heap(): Heap {
  const used = Math.max((engine?.bytesInUse() ?? 0) - idle, 0);
  return { used, reserved: engine?.bytesReserved() ?? 0, budget };
}

/** Loads a value that the workspace keeps only to save time, and so does not count as in use. */
export function outsideBudget<Value extends { free(): void }>(
  load: () => Value,
): { value: Value; free(): void } {
  const before = engine?.bytesInUse() ?? 0;
  const value = load();
  const bytes = (engine?.bytesInUse() ?? 0) - before;
  idle += bytes;
  return {
    value,
    free() {
      idle -= bytes;
      value.free();
    },
  };
}

/** Refuses work before it starts. */
export function checkBudget(work: string, need: number): void {
  stayWithinBudget();
  const room = budget - heap().used;
  if (need > room) throw overBudget(`${work} needs about`, need, room);
}

/** Stops work whose need could not be known, or was put too low. */
export function stayWithinBudget(): void {
  const { used } = heap();
  if (used > budget) throw overBudget('With this call, the workspace needs at least', used, budget);
}

/** Tells the caller what a chunk cost, so that it can foresee what the whole file will. */
export function measureGrowth(work: () => void): Growth {
  stayWithinBudget();
  const before = heap().used;
  work();
  const { used } = heap();
  return { grown: used - before, room: budget - used };
}

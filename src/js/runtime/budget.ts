/** Sizes of memory, in words. */

import type { Failure } from '../errors.js';

/** A wasm memory has 4 GB at most, and the gaps between its blocks take some. */
export const LARGEST_BUDGET = 3.5 * 2 ** 30;

export function formatBytes(bytes: number): string {
  const power = Math.min(Math.floor(Math.log10(Math.max(bytes, 1)) / 3), 3);
  const count = bytes / 1000 ** power;
  return `${count.toFixed(count < 10 && power > 0 ? 1 : 0)} ${['B', 'KB', 'MB', 'GB'][power]}`;
}

export function overBudget(opening: string, need: number, room: number): Failure {
  const message =
    `${opening} ${formatBytes(need)} of memory, and the budget leaves ${formatBytes(Math.max(room, 0))}. ` +
    "Use fewer rows or columns, remove what you no longer need, or raise openWorkspace's memoryBudget.";
  return { code: 'too-large', message };
}

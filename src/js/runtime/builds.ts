/** The two wasm builds, and starting an instance of either. Callers and workers both use this. */

import type * as plain from '#glue/plain';
import * as glue from '#glue/threads';

export type BuildName = 'plain' | 'threads';

/** What both builds export. */
export type Engine = Omit<typeof plain, 'default' | 'initSync'>;

export interface Build {
  name: BuildName;
  module: WebAssembly.Module;
  /** A core has what reading a table, training and predicting need. Its extras have the rest. */
  isCore: boolean;
}

/** Room for the threaded build's data and first stack, in pages of 64 KB. */
const INITIAL_PAGES = 64;

/** Some phones refuse to reserve a large shared memory, so smaller limits follow the 4 GB one. */
const PAGE_LIMITS = [65_536, 32_768, 16_384, 4_096];

function sharedMemory(limits: readonly number[] = PAGE_LIMITS): WebAssembly.Memory {
  const [maximum = INITIAL_PAGES, ...smaller] = limits;
  try {
    return new WebAssembly.Memory({ initial: INITIAL_PAGES, maximum, shared: true });
  } catch (refusal) {
    if (smaller.length === 0) throw refusal;
    return sharedMemory(smaller);
  }
}

/** A thread starts only one build, and the glue of the threaded one has all that the plain one needs. */
export async function instantiate({ name, module }: Build): Promise<Engine> {
  // The plain build has a memory of its own, but given none the glue would make a shared one.
  const memory = name === 'plain' ? new WebAssembly.Memory({ initial: 0 }) : sharedMemory();
  await glue.default({ module_or_path: module, memory });
  glue.reportPanics();
  return glue;
}

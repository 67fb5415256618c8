/** The worker's part in saving and restoring a workspace. */

import type { Log, Model, SnapshotWriter, Table } from '#glue/plain';
import type { Engine } from '../runtime/builds.js';
import type { Restored, SmallFile } from '../runtime/protocol.js';
import { find, keep } from './values.js';

export function startSaving(
  engine: Engine,
  values: (number | SmallFile)[],
  names: string,
): SnapshotWriter {
  // All are found first, so that a missing one leaves nothing to free.
  const found = values.map((value) => (typeof value === 'number' ? find<Table>(value) : value));
  const saveable = found.map((it) =>
    'file' in it ? new engine.Saveable(it.file, it.kind === 'model') : it.value(),
  );
  return new engine.SnapshotWriter(saveable, names);
}

/** A snapshot's values, until the caller has given each an id. */
export class Unclaimed {
  constructor(readonly values: (Table | Log | Model | Uint8Array)[]) {}

  describe(engine: Engine): Restored[] {
    return this.values.map((value) => {
      if (value instanceof engine.Table) return { kind: 'table', facts: value.facts() };
      if (value instanceof engine.Log) return { kind: 'log', facts: value.facts() };
      if (value instanceof engine.Model) return { kind: 'model', file: value.pack() };
      return { kind: 'file', file: value as Uint8Array };
    });
  }

  /** `ids` has one for each value. */
  claim(ids: number[]): void {
    for (const [position, value] of this.values.splice(0).entries()) {
      if ('pack' in value) value.free();
      else if ('free' in value) keep(ids[position] as number, value);
    }
  }

  free(): void {
    for (const value of this.values) if ('free' in value) value.free();
  }
}

/**
 * Keeps a decider's state in step with its store, which others may share.
 *
 * Each decider adds its decisions and rewards in numbered batches. Now and then one adds the next
 * checkpoint: its state, with the last batch of each writer that went into it. Only one can add a
 * key, so only one checkpoint follows another, and it deletes nothing before it is stored. So the
 * latest checkpoint and the batches after it hold each record once, whenever a writer is killed.
 */

import { describe, isFailure, SherwoodError } from '../errors.js';
import { type Segment, textOf } from './decision-log.js';
import type { JournalRecord } from './records.js';
import { type DeciderState, emptyFacts, type Facts } from './state.js';
import { decode, encode, type Key, keyOf, readKeys } from './stored-values.js';
import type { DeciderStore } from './types.js';

/** Past this many, unsaved records live on only in the state, which a checkpoint must then keep. */
const MAX_QUEUED = 100_000;
/** A checkpoint is due when the batches outweigh it. Reading a batch costs as much as these bytes. */
const BATCH_WEIGHT = 1 << 15;
const MIN_JOURNAL_WEIGHT = 1 << 19;
const MAX_WRITERS = 256;
const MAX_ATTEMPTS = 10;

export interface JournalHost {
  tag: string;
  writer: string;
  /** With no `saved` learner, the one to start from. */
  makeState(facts: Facts, saved?: Uint8Array): DeciderState;
  onLoss(error: SherwoodError): void;
}

interface Batch {
  writer: string;
  number: number;
  records: JournalRecord[];
}

export class Journal {
  state: DeciderState;
  lost = 0;
  readonly #store: DeciderStore;
  readonly #host: JournalHost;
  /** The checkpoint that the state was made from, or 0. Absent while the state must be made again. */
  #checkpoint: number | undefined;
  #checkpointBytes = 0;
  #weight = 0;
  /** The records that are in the state, but in no batch. `dropped` counts those no longer listed. */
  #queue: JournalRecord[] = [];
  #dropped = 0;
  /** Its own latest batch, until that is known to be stored. */
  #unsent: Batch | undefined;
  #batches = 0;
  #segments = 0;

  constructor(store: DeciderStore, host: JournalHost) {
    this.#store = store;
    this.#host = host;
    this.state = host.makeState(emptyFacts());
  }

  get unsaved(): number {
    return this.#queue.length + this.#dropped + (this.#unsent?.records.length ?? 0);
  }

  /** Takes a record that has been applied to the state. */
  append(record: JournalRecord): void {
    if (this.#queue.push(record) > MAX_QUEUED) this.#dropped += this.#queue.splice(0).length;
  }

  /** Stores every record so far, and applies those of others. One call must end before the next. */
  async sync(learnDue: () => void, isLast = false): Promise<void> {
    // A batch that failed before goes first.
    if (this.#unsent) await this.#send();
    this.#seal();
    await this.#send();
    for (let attempt = 1; attempt <= MAX_ATTEMPTS; attempt++) {
      if (!(await this.#read(attempt > 2))) continue;
      learnDue();
      const isDue = isLast
        ? this.#weight > 0 || this.state.isAheadOfCheckpoint
        : this.#weight > Math.max(this.#checkpointBytes, MIN_JOURNAL_WEIGHT);
      if (!isDue && this.#checkpointBytes > 0 && this.#dropped === 0) return;
      if (await this.#saveCheckpoint()) return;
    }
    if (this.#dropped > 0) throw new Error('others kept changing the store');
  }

  /** The log's text, in parts. A segment that has just left the log is passed over. */
  async readLog(): Promise<string[]> {
    const { segments, tail } = this.state.facts().log;
    const texts = [...segments, tail].map(async (segment: Segment) => {
      const bytes = segment.key && (await this.#store.get(segment.key));
      return bytes ? new TextDecoder().decode(decode(bytes)[1]) : textOf(segment);
    });
    return Promise.all(texts);
  }

  async #keys(): Promise<Key[]> {
    return readKeys(this.#host.tag, await this.#store.keys());
  }

  #seal(): void {
    if (this.#queue.length === 0) return;
    const { writer } = this.#host;
    this.#unsent = { writer, number: ++this.#batches, records: this.#queue.splice(0) };
    this.#markApplied(this.#unsent);
  }

  async #send(): Promise<void> {
    if (!this.#unsent) return;
    const { writer, number, records } = this.#unsent;
    const bytes = encode(records);
    // If the key is taken, an attempt that seemed to fail did not.
    await this.#store.add(keyOf(this.#host.tag, 'batch', number, writer), bytes);
    this.#unsent = undefined;
    this.#weight += bytes.length + BATCH_WEIGHT;
  }

  #markApplied({ writer, number }: Batch): void {
    const facts = this.state.facts();
    facts.applied = [...facts.applied.filter(([other]) => other !== writer), [writer, number]];
  }

  /** Returns false if it must be tried again, as when the store changed beneath it. */
  async #read(allowsGaps: boolean): Promise<boolean> {
    const keys = await this.#keys();
    const checkpoints = keys.filter(({ kind }) => kind === 'checkpoint').reverse();
    const latest = checkpoints[0]?.number ?? 0;
    if (latest < (this.#checkpoint ?? 0)) {
      // The store was emptied, so it needs all that is known here.
      if (allowsGaps) [this.#checkpoint, this.#checkpointBytes] = [latest, 0];
      return false;
    }
    const isCurrent = latest === this.#checkpoint;
    const loaded = isCurrent ? undefined : await this.#load(checkpoints);
    try {
      if (!isCurrent && !loaded) return false;
      const read = await this.#readBatches(keys, loaded?.state ?? this.state, allowsGaps);
      if (!read) return false;
      if (loaded) {
        [this.state, loaded.state] = [loaded.state, this.state];
        [this.#checkpoint, this.#checkpointBytes, this.#weight] = [latest, loaded.bytes, 0];
        this.#giveUpDropped();
      }
      this.#weight += read.weight;
      for (const batch of read.batches) this.#markApplied(batch);
      const records = [...read.batches.flatMap((it) => it.records), ...(loaded ? this.#queue : [])];
      // Decisions go first, so that their rewards find them.
      records.sort((a, b) => Number('value' in a) - Number('value' in b) || a.time - b.time);
      const missed = records.filter((record) => !this.state.apply(record));
      // Learning cannot be undone, but the checkpoint may be from before it.
      if (missed.length > 0 && !loaded && this.#dropped === 0) this.#checkpoint = undefined;
      return this.#checkpoint !== undefined;
    } finally {
      loaded?.state.learner.free();
    }
  }

  /** The latest checkpoint that is whole, or else a new state. Nothing if one has just been deleted. */
  async #load(checkpoints: Key[]): Promise<{ state: DeciderState; bytes: number } | undefined> {
    for (const { key } of checkpoints) {
      const bytes = await this.#store.get(key);
      if (!bytes) return undefined;
      const state = await this.#unlessDamaged(key, bytes, () =>
        this.#host.makeState(...decode<Facts>(bytes)),
      );
      if (state) return { state, bytes: key === checkpoints[0]?.key ? bytes.length : 0 };
    }
    return { state: this.#host.makeState(emptyFacts()), bytes: 0 };
  }

  async #readBatches(
    keys: Key[],
    state: DeciderState,
    allowsGaps: boolean,
  ): Promise<{ batches: Batch[]; weight: number } | undefined> {
    const [applied, batches] = [new Map(state.facts().applied), [] as Batch[]];
    let weight = 0;
    for (const { key, kind, writer, number } of keys) {
      const last = applied.get(writer) ?? 0;
      if (kind !== 'batch' || number <= last) continue;
      // A listing that is made during two writes may show only the second.
      const bytes = (allowsGaps || number === last + 1) && (await this.#store.get(key));
      if (!bytes) return undefined;
      const records = await this.#unlessDamaged(
        key,
        bytes,
        () => decode<JournalRecord[]>(bytes)[0],
      );
      batches.push({ writer, number, records: records ?? [] });
      applied.set(writer, number);
      weight += bytes.length + BATCH_WEIGHT;
    }
    return { batches, weight };
  }

  async #unlessDamaged<T>(key: string, bytes: Uint8Array, read: () => T): Promise<T | undefined> {
    try {
      return read();
    } catch (cause) {
      // What a later release stored, or what does not suit these options, is whole.
      const isOurs = cause instanceof SherwoodError || isFailure(cause);
      if (isOurs && cause.code !== 'bad-model') throw cause;
      await this.#store.add(`damaged-${key}`, bytes);
      const message = `The stored value "${key}" is damaged, so the decider goes on without it: ${describe(isOurs ? cause.message : cause)}. A copy is kept as "damaged-${key}".`;
      this.#host.onLoss(new SherwoodError('data-lost', message, { cause }));
      return undefined;
    }
  }

  #giveUpDropped(): void {
    const count = this.#dropped;
    if (count === 0) return;
    [this.lost, this.#dropped] = [this.lost + count, 0];
    const message = `${count} decisions and rewards are lost. Over ${MAX_QUEUED} were waiting to be stored while another decider used the store.`;
    this.#host.onLoss(new SherwoodError('data-lost', message, { count }));
  }

  /** Returns false if another decider's came first. */
  async #saveCheckpoint(): Promise<boolean> {
    const [store, { tag, writer }, number] = [this.#store, this.#host, (this.#checkpoint ?? 0) + 1];
    this.#seal();
    const [facts, dropped] = [this.state.facts(), this.#dropped];
    this.state.isAheadOfCheckpoint = false;
    const applied = new Map(facts.applied);
    const segments = facts.log.segments.map((segment) => ({
      segment,
      key: segment.key ?? keyOf(tag, 'log', number, `${writer}_${++this.#segments}`),
    }));
    const stored = segments.map(({ segment: { size }, key }) => ({ size, key }));
    const log = { ...facts.log, segments: stored };
    const bytes = encode({ ...facts, log }, this.state.learner.save(false));
    await this.#send();
    for (const { segment, key } of segments) {
      if (!segment.key)
        await store.add(key, encode(null, new TextEncoder().encode(textOf(segment))));
    }
    if (!(await store.add(keyOf(tag, 'checkpoint', number), bytes))) return false;
    const keys = await this.#keys();
    // Its number was free also if later checkpoints had deleted it.
    if (keys.some((it) => it.kind === 'checkpoint' && it.number > number)) return false;
    [this.#checkpoint, this.#checkpointBytes, this.#weight] = [number, bytes.length, 0];
    this.#dropped -= dropped;
    for (const { segment, key } of segments) {
      segment.key = key;
      delete segment.outcomes;
    }
    const isSpent = (it: Key): boolean =>
      it.kind === 'batch'
        ? it.number <= (applied.get(it.writer) ?? 0)
        : it.number < number + Number(it.kind === 'log') &&
          !stored.some(({ key }) => key === it.key);
    await Promise.all(keys.filter(isSpent).map(({ key }) => store.delete(key)));
    // A writer is remembered for a while, in case it sends again a batch that seemed to fail.
    facts.applied.splice(0, facts.applied.length - MAX_WRITERS);
    return true;
  }
}

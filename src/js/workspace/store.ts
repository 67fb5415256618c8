/** The half of a workspace that keeps values under names. */

import { Resource } from '../disposable.js';
import { badParameter, SherwoodError, toError } from '../errors.js';
import type { ReadOptions } from '../generated/options.js';
import type { Predictor } from '../model/predictor.js';
import { checkOptions } from '../options.js';
import { formatBytes, overBudget } from '../runtime/budget.js';
import type { Runtime } from '../runtime/worker-pool.js';
import type { Source } from '../types.js';
import { Inventory } from './inventory.js';
import { type Entry, Names } from './names.js';
import { restore, save } from './snapshot.js';
import {
  bytesOf,
  capture,
  holdsPredictor,
  isLost,
  itemsOf,
  kindOf,
  revive,
  type Value,
  withWholeModels,
} from './stored.js';
import type { Heap, Memory, NamedValue, SaveOptions, SetOptions } from './types.js';

const forgotten = new FinalizationRegistry<Names>((names) => names.clear());
let lastId = 0;

export function closed(): SherwoodError {
  return new SherwoodError('disposed', 'The workspace has been closed. Open a new one.');
}

export abstract class Store extends Resource {
  /** Differs for each workspace and fork of this program. */
  readonly id: number = ++lastId;
  readonly #runtime: Runtime;
  readonly #names = new Names();
  /** What a fork's names were when it was made, or last merged. */
  readonly #unchanged = new WeakSet<Entry>();
  #isClosed = false;

  /** @internal */
  constructor(runtime: Runtime, parent?: Store) {
    super();
    this.#runtime = runtime;
    forgotten.register(this, this.#names);
    if (!parent) return;
    this.#names.assign(parent.#entries);
    for (const entry of this.#entries.values()) this.#unchanged.add(entry);
  }

  /** @internal */
  protected get runtime(): Runtime {
    if (this.#isClosed || this.#runtime.pool.isClosed) throw closed();
    return this.#runtime;
  }

  get #entries(): Map<string, Entry> {
    return this.runtime && this.#names.entries;
  }

  /** Names a table, a log, a `Blob` or an array, or stores a copy of a small thing as it is now. */
  async set(
    name: string,
    value: Value | Predictor | readonly (Value | Predictor)[],
    options: SetOptions = {},
  ): Promise<void> {
    if (holdsPredictor(value))
      return this.set(name, (await withWholeModels(value)) as Value, options);
    const { pool, engine } = this.runtime;
    checkOptions('set', options, ['output'], engine);
    checkName(name);
    const [{ inventory }, fresh] = [this.#names, new Inventory()];
    const stored = capture(pool, value, (small) => {
      const shared = inventory.findEqual(small) ?? fresh.findEqual(small) ?? small;
      fresh.add(shared);
      return shared;
    });
    const old = itemsOf([this.#entries.get(name)?.stored ?? []]);
    const need = inventory.excess(old, itemsOf([stored]), pool.budget);
    if (need) throw toError(overBudget(`With "${name}", the workspace needs`, need, pool.budget));
    const output = Boolean(options.output ?? this.#entries.get(name)?.output);
    this.#names.assign([[name, { stored, output }]]);
  }

  /** A new handle, or a copy of a small thing, for you to dispose. A `Blob` comes as it is. */
  async get<Wanted extends Value = Value>(name: string): Promise<Wanted> {
    return (await revive(this.runtime.engine, this.#require(name).stored)) as Wanted;
  }

  /** Whether a value has this name. */
  has(name: string): boolean {
    return this.#entries.has(name);
  }

  /** In the order that the names were first set. */
  list(): NamedValue[] {
    return [...this.#entries].map(([name, { stored, output }]) => {
      const items = [...itemsOf([stored])];
      return {
        name,
        kind: kindOf(stored),
        bytes: bytesOf(items),
        output,
        lost: items.some(isLost),
      };
    });
  }

  /** Whether there was such a name. Its value is freed once nothing else refers to it. */
  remove(name: string): boolean {
    return this.has(name) && this.#names.remove(name);
  }

  /** Removes these names or, given none, every name that is not an output. */
  removeAll(names?: readonly string[]): void {
    if (names === undefined) this.keepOnly([]);
    else for (const name of checkNames(names)) this.remove(name);
  }

  /** Removes every other name that is no output. A misspelt name is an error, and nothing goes. */
  keepOnly(names: readonly string[]): void {
    const kept = new Map(this.#chosen(names));
    for (const [name, { output }] of this.#entries)
      if (!output && !kept.has(name)) this.remove(name);
  }

  /** Registers a name as an output, which survives `removeAll()` and `keepOnly`, or undoes that. */
  markOutput(name: string, output = true): void {
    this.#names.assign([[name, { ...this.#require(name), output }]]);
  }

  /** Takes over these names of a fork or, given none, those that it has set since it was made. */
  merge(fork: Store, names?: readonly string[]): void {
    if (!(fork instanceof Store) || fork.runtime !== this.runtime) {
      throw badParameter(
        'merge takes a fork of the same workspace. For another, use save and restore.',
      );
    }
    const entries = fork.#chosen(names).filter(([, it]) => names || !fork.#unchanged.has(it));
    this.#names.assign(entries);
    for (const [, entry] of entries) fork.#unchanged.add(entry);
  }

  /** The sizes of the named values. */
  memory(): Memory {
    const { counts } = this.#names.inventory;
    return { total: bytesOf(counts.keys()), count: counts.size, values: this.list() };
  }

  /** What the worker really holds, once the calls already made are over. */
  async heap(): Promise<Heap> {
    return this.runtime.pool.call('heap', []);
  }

  /** The named values as they are now, in one file. `new Response(stream).blob()` gathers it. */
  save(options: SaveOptions = {}): ReadableStream<Uint8Array<ArrayBuffer>> {
    checkOptions('save', options, ['names'], this.runtime.engine);
    return save(this.runtime.pool, this.#chosen(options.names));
  }

  /** Sets a snapshot's names, in place of equal ones, and gives them. Failing changes nothing. */
  async restore(
    source: Source,
    options: Pick<ReadOptions, 'signal' | 'onProgress'> = {},
  ): Promise<string[]> {
    checkOptions('restore', options, ['signal', 'onProgress'], this.runtime.engine);
    let names: string[] = [];
    await restore(this.runtime.pool, source, options, (entries) => {
      if (this.#isClosed) throw closed();
      this.#names.assign(entries);
      names = entries.map(([name]) => name);
    });
    return names;
  }

  /** A line for each name. */
  override toString(): string {
    if (this.#isClosed || this.#runtime.pool.isClosed) return `Workspace ${this.id}: closed`;
    const { total, count, values } = this.memory();
    const width = values.reduce((widest, { name }) => Math.max(widest, name.length), 0);
    const lines = values.map(({ name, kind, bytes, output, lost }) => {
      const size = (lost ? 'lost' : formatBytes(bytes)).padStart(7);
      return `  ${name.padEnd(width)}  ${kind.padEnd(6)} ${size}${output ? '  output' : ''}`;
    });
    const title = `Workspace ${this.id}: ${count} value${count === 1 ? '' : 's'}, ${formatBytes(total)}`;
    return [title, ...lines].join('\n');
  }

  /** @internal */
  protected forgetNames(): void {
    this.#isClosed = true;
    this.#names.clear();
  }

  #chosen(names: readonly string[] | undefined): [string, Entry][] {
    if (names === undefined) return [...this.#entries];
    return checkNames(names).map((name) => [name, this.#require(name)]);
  }

  #require(name: string): Entry {
    const entry = this.#entries.get(checkName(name));
    if (entry) return entry;
    const close = this.runtime.engine.closest(name, [...this.#entries.keys()]);
    const advice = close === undefined ? 'list() gives its names.' : `Did you mean "${close}"?`;
    throw new SherwoodError('unknown-name', `The workspace has nothing named "${name}". ${advice}`);
  }
}

export function checkName(name: string): string {
  if (typeof name === 'string' && name !== '') return name;
  throw badParameter('A name is a string that is not empty.');
}

function checkNames(names: readonly string[]): readonly string[] {
  if (Array.isArray(names)) return names.map(checkName);
  throw badParameter("Names come as an array, such as ['sales'].");
}

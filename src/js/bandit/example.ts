import type { Example as Handle } from '#glue/plain';
import { Resource } from '../disposable.js';
import { shareAcrossEntries } from '../entries.js';
import { badParameter, guarded, SherwoodError } from '../errors.js';
import type { ExampleOptions } from '../generated/options.js';
import type { Difference, ExampleFeature, LabelKind, Warning } from '../generated/results.js';
import { isRecord, optionsJson, toJson } from '../options.js';
import type { Engine } from '../runtime/builds.js';
import { completeEngine } from '../runtime/local-engine.js';
import { eventJson } from './events.js';
import { checkKind, labelOf, labelText } from './example-labels.js';
import type { ExampleLine, Label, LabelInput } from './example-types.js';
import type { BanditEvent } from './types.js';

export { parseLabel } from './example-labels.js';
export type * from './example-types.js';

/** What the lines of an example share. */
interface Owner {
  readonly engine: Engine;
  readonly bits: number;
  /** Absent if each new label may have a kind of its own. */
  readonly kind: LabelKind | undefined;
  live(): Handle;
}

function namespacesOf(features: readonly ExampleFeature[]): string[] {
  return [...new Set(features.map(({ namespace }) => namespace))];
}

class Line implements ExampleLine {
  readonly tag: string;
  readonly #owner: Owner;
  readonly #index: number;
  #features: readonly ExampleFeature[] | undefined;

  constructor(owner: Owner, index: number, tag: string) {
    this.tag = tag;
    this.#owner = owner;
    this.#index = index;
  }

  get label(): Label {
    return labelOf(guarded(() => this.#owner.live().label(this.#index)));
  }

  set label(label: LabelInput) {
    let { kind } = this.#owner;
    let text: string;
    if (typeof label === 'string') {
      text = label;
    } else if (isRecord(label)) {
      const given = label.kind ?? this.label.kind;
      checkKind(given);
      if (kind && given !== kind) {
        throw new SherwoodError('bad-label', `This example takes ${kind} labels, not ${given}.`);
      }
      kind = given;
      text = labelText(this.#owner.engine, label, kind);
    } else {
      throw badParameter("A label is text or an object. Set it to '' to remove it.");
    }
    guarded(() => this.#owner.live().setLabel(this.#index, text, toJson({ kind })));
  }

  get features(): readonly ExampleFeature[] {
    const handle = this.#owner.live();
    this.#features ??= Object.freeze(
      guarded((): ExampleFeature[] => handle.features(this.#index, this.#owner.bits)),
    );
    return this.#features;
  }

  get featureCount(): number {
    return this.features.length;
  }

  get namespaces(): readonly string[] {
    return namespacesOf(this.features);
  }
}

/** One line of a log, or one event of several lines, as a learner sees it. */
export class Example extends Resource implements ExampleLine {
  /** The shared line, if there is one, and then the actions. A single line is its own only line. */
  readonly lines: readonly ExampleLine[];
  /** Whether it is an event with a line for each action. */
  readonly multiline: boolean;
  /** Slots are hashes modulo 2^bits. */
  readonly bits: number;
  /** The first line's. */
  readonly tag: string;
  #handle: Handle | undefined;
  #features: readonly ExampleFeature[] | undefined;

  /** @internal */
  constructor(engine: Engine, handle: Handle, bits: number, kind: LabelKind | undefined) {
    super();
    this.#handle = handle;
    this.multiline = handle.isMultiline();
    this.bits = bits;
    const owner: Owner = {
      engine,
      bits,
      kind: kind ?? (this.multiline ? 'bandit' : undefined),
      live: () => this.#live(),
    };
    this.lines = Object.freeze(handle.tags().map((tag, index) => new Line(owner, index, tag)));
    this.tag = this.#first.tag;
  }

  /** @internal Public, since another entry point's classes cannot read private fields. */
  packed(): Uint8Array {
    return guarded(() => this.#live().pack());
  }

  /** @internal */
  diff(other: Example): Difference[] {
    return guarded(() => this.#live().diff(other.packed(), this.bits));
  }

  #live(): Handle {
    if (this.#handle) return this.#handle;
    throw new SherwoodError('disposed', 'The example has been disposed. Parse it again.');
  }

  /** For several lines, that of the action with a cost, or else of the first action. */
  get label(): Label {
    const actions = this.lines
      .map((line) => line.label)
      .filter((label) => !('shared' in label && label.shared));
    const hasCost = (label: Label): boolean =>
      'costs' in label && label.costs.some(({ cost }) => cost !== undefined);
    return actions.find(hasCost) ?? actions[0] ?? this.#first.label;
  }

  set label(label: LabelInput) {
    if (this.lines.length > 1) {
      throw badParameter('This event has several lines. Set example.lines[index].label.');
    }
    this.#first.label = label;
  }

  /** Of all lines, each in the order in which a learner adds them up. */
  get features(): readonly ExampleFeature[] {
    this.#live();
    this.#features ??= Object.freeze(this.lines.flatMap((line) => line.features));
    return this.#features;
  }

  /** Of all lines, without the constant, n-grams and interactions, which learners add. */
  get featureCount(): number {
    return this.features.length;
  }

  /** Those that have features in any line. The default namespace is `''`. */
  get namespaces(): readonly string[] {
    return namespacesOf(this.features);
  }

  /** From its text, and from labels that were set since. */
  get warnings(): readonly Warning[] {
    return guarded((): Warning[] => this.#live().warnings());
  }

  /** Frees it now. Reading its labels or features then throws. Doing so twice is harmless. */
  dispose(): void {
    this.#handle?.free();
    this.#handle = undefined;
  }

  get #first(): ExampleLine {
    return this.lines[0] as ExampleLine;
  }
}

shareAcrossEntries(Example, 'Example');

/** Reads one line or one event of VW text, JSON or DSJSON, or an event as an app serves it. */
export async function parseExample(
  text: string | BanditEvent,
  options: ExampleOptions = {},
): Promise<Example> {
  if (typeof text !== 'string') {
    return parseExample(eventJson(text, undefined), { chainHash: true, ...options });
  }
  const [json, engine] = [optionsJson('parseExample', options), await completeEngine()];
  return guarded(
    () => new Example(engine, engine.Example.parse(text, json), options.bits ?? 18, options.kind),
  );
}

/** What differs between two examples. The list is empty if they are equal. */
export function diffExamples(first: Example, second: Example): Difference[] {
  if (!(first instanceof Example && second instanceof Example)) {
    throw badParameter('Expected an example. Await parseExample to get one.');
  }
  if (first.bits !== second.bits) {
    throw badParameter(
      `The examples have ${first.bits} and ${second.bits} bits, so their slots cannot be ` +
        'matched. Parse both with the same bits.',
    );
  }
  return first.diff(second);
}

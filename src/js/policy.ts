import type { Policy as Handle } from '#glue/plain';
import type { Engine } from './builds.js';
import { cellOf, isKeyed, type PlainCell, plainCell } from './cells.js';
import { Resource } from './disposable.js';
import { badParameter, guarded, SherwoodError } from './errors.js';
import { localEngine } from './local-engine.js';
import { classList } from './outputs.js';
import { type SqlOptions, toJavaScript, toRules, toSql } from './policy-export.js';
import type { Classes } from './protocol.js';
import { checkRow, refuseSlips } from './rows.js';
import { readModelFile } from './sources.js';
import type {
  ActionName,
  Estimate,
  Measure,
  ModelColumn,
  PolicyChoice,
  PolicyNode,
  Source,
} from './types.js';

/** As the engine names the column of the action, and starts those of its features. */
const ACTION = '(action)';

type Question =
  'missing' | { is: string } | { below: { threshold: number; missingPasses: boolean } };

type RawNode =
  | { leaf: { action: number; share: number; gain?: Estimate } }
  | { split: { column: string; question: Question; yes: number; no: number; share: number } };

interface Facts {
  measure: Measure;
  actions?: Classes;
  columns: string[];
  nodes?: RawNode[];
  modelColumns?: ModelColumn[];
  needsOffers: boolean;
}

/** A rule for who gets which action. It lives with its caller and answers at once. */
export class Policy extends Resource {
  readonly kind: 'tree' | 'boosted';
  readonly measure: Measure;
  /** Absent where the log's action sets varied. */
  readonly actions: readonly ActionName[] | undefined;
  /** The columns that it reads from a row. */
  readonly columns: readonly string[];
  /** A tree's nodes, the root first. */
  readonly nodes: readonly PolicyNode[] | undefined;
  readonly #engine: Engine;
  readonly #facts: Facts;
  readonly #numeric: Set<string>;
  #handle: Handle | undefined;

  /** @internal */
  constructor(engine: Engine, handle: Handle) {
    super();
    const facts: Facts = handle.facts();
    [this.#engine, this.#facts, this.#handle] = [engine, facts, handle];
    this.kind = facts.nodes ? 'tree' : 'boosted';
    this.measure = facts.measure;
    this.actions = classList(facts.actions);
    this.columns = facts.columns.filter((name) => !name.startsWith(ACTION));
    this.nodes = facts.nodes?.map((node, id) => this.#toNode(node, id));
    this.#numeric = new Set([
      ...(facts.modelColumns ?? []).flatMap(({ name, type }) => (type === 'number' ? name : [])),
      ...(this.nodes ?? []).flatMap((node) => (node.kind === 'below' ? node.column : [])),
    ]);
  }

  /** Reads what `save` wrote. It needs no workspace. */
  static async load(source: Source): Promise<Policy> {
    const [engine, bytes] = await Promise.all([localEngine(), readModelFile(source)]);
    return guarded(() => new Policy(engine, engine.Policy.load(bytes)));
  }

  /** The action for a row of cells by column name, or for an event's context. */
  choose(row: object): PolicyChoice;
  /** A boosted policy's choice among these actions, which are names or objects of features. */
  choose<Action extends ActionName | object>(
    row: object,
    actions: readonly Action[],
  ): PolicyChoice<Action>;
  choose(row: object, offered?: readonly (ActionName | object)[]): PolicyChoice<unknown> {
    checkRow('choose', row);
    const shared = this.#facts.columns.map((name) =>
      name.startsWith(ACTION) ? null : this.#cell(row, name, name),
    );
    const unread = this.columns.filter(
      (name) => !(name in row) && this.#cell(row, name, name) !== null,
    );
    refuseSlips(
      this.#engine,
      row,
      this.columns.filter((name) => !unread.includes(name)),
      { mayBeSparse: true },
    );
    const actions = offered ?? this.actions ?? [];
    if (
      this.kind === 'tree'
        ? offered
        : !Array.isArray(actions) || actions.length === 0 || (!offered && this.#facts.needsOffers)
    ) {
      throw badParameter(
        this.kind === 'tree'
          ? 'A policy tree chooses among its own actions, and takes only the row.'
          : "This policy reads the actions' own features. Pass them: choose(context, actions).",
      );
    }
    const index = this.#use((handle) => {
      if (this.kind === 'tree') return handle.decide(shared);
      const appeals = actions.map((action) => this.#appeal(handle, shared, action));
      return appeals.reduce(
        (best, appeal, at) => (appeal > (appeals[best] as number) ? at : best),
        0,
      );
    });
    return { index, action: actions[index] };
  }

  /** A versioned, checksummed file. */
  save(): Uint8Array<ArrayBuffer> {
    return this.#use((handle) => handle.save() as Uint8Array<ArrayBuffer>);
  }

  /** A tree as sentences, one for each leaf. */
  toRules(): string {
    return toRules(this.#tree());
  }

  /** A tree as the source of `function choose(row)`, which needs no library. */
  toJavaScript(): string {
    return toJavaScript(this.#tree());
  }

  /** A tree as a `CASE` expression. */
  toSql(options: SqlOptions = {}): string {
    return toSql(this.#tree(), options);
  }

  dispose(): void {
    this.#handle?.free();
    this.#handle = undefined;
  }

  #toNode(node: RawNode, id: number): PolicyNode {
    if ('leaf' in node) {
      const { action, share, gain } = node.leaf;
      return {
        id,
        kind: 'leaf',
        action: this.actions?.[action] as ActionName,
        share,
        ...(gain && { gain }),
      };
    }
    const { question, ...split } = node.split;
    if (question === 'missing') return { id, kind: 'missing', ...split };
    if ('is' in question) return { id, kind: 'is', category: question.is, ...split };
    return {
      id,
      kind: 'below',
      ...question.below,
      threshold: this.#engine.widen(question.below.threshold),
      ...split,
    };
  }

  #appeal(handle: Handle, shared: PlainCell[], action: ActionName | object): number {
    const features = typeof action === 'object' ? action : { id: String(action) };
    checkRow('choose', features);
    const label = String(cellOf(features, 'id') ?? '');
    const cells = this.#facts.columns.map((name, at) => {
      if (name === ACTION) return label;
      return name.startsWith(ACTION)
        ? this.#cell(features, name.slice(ACTION.length + 1), name)
        : shared[at];
    });
    return handle.appeal(label, cells);
  }

  /** As in an event, `user.age` may be nested, a tag may be in an array, and true is 1. */
  #cell(source: object, key: string, column: string): PlainCell {
    const dot = key.indexOf('.');
    const outer = dot < 0 ? undefined : cellOf(source, key.slice(0, dot));
    const rest = key.slice(dot + 1);
    const nested = Array.isArray(outer)
      ? outer.includes(rest)
      : isKeyed(outer)
        ? cellOf(outer, rest)
        : undefined;
    const value = cellOf(source, key) ?? nested;
    return plainCell(
      typeof value === 'boolean' && this.#numeric.has(column) ? Number(value) : value,
      key,
    );
  }

  #tree(): readonly PolicyNode[] {
    if (this.nodes) return this.nodes;
    throw badParameter(
      'Only a policy tree can be written out. Use the tree that findPolicy gives, or save().',
    );
  }

  #use<T>(call: (handle: Handle) => T): T {
    const handle = this.#handle;
    if (handle) return guarded(() => call(handle));
    throw new SherwoodError('disposed', 'The policy has been disposed. Find or load it again.');
  }
}

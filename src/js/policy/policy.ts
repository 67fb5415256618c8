import type { Policy as Handle, PolicyFacts, StoredNode } from '#glue/plain';
import { eventJson, objectJson, withWords } from '../bandit/events.js';
import type { BanditEvent } from '../bandit/types.js';
import { Resource } from '../disposable.js';
import { badParameter, guarded, SherwoodError } from '../errors.js';
import type { ActionName, Measure } from '../generated/results.js';
import { classList } from '../model/outputs.js';
import { checkOptions, refuseOptions } from '../options.js';
import type { Engine } from '../runtime/builds.js';
import { completeEngine } from '../runtime/local-engine.js';
import { readModelFile } from '../runtime/sources.js';
import { cellOf, isKeyed, type PlainCell, plainCell } from '../table/cells.js';
import { checkRow, refuseMisspeltKeys } from '../table/rows.js';
import type { Source } from '../types.js';
import { toRules } from './rules.js';
import { toJavaScript } from './script.js';
import { type SqlOptions, toSql } from './sql.js';
import type { PolicyChoice, PolicyNode } from './types.js';

/** As the engine names the column of the action, and starts those of its features. */
const ACTION = '(action)';

type Offers = readonly (ActionName | object)[];

/** The column `user.age` may be nested, and `tags.new` may be a tag in an array. */
function lookUp(row: unknown, column: string): unknown {
  if (Array.isArray(row)) return row.includes(column);
  if (!isKeyed(row)) return undefined;
  const [own, dot] = [cellOf(row, column), column.indexOf('.')];
  if (own !== undefined || dot < 0) return own;
  return lookUp(cellOf(row, column.slice(0, dot)), column.slice(dot + 1));
}

/** A table's actions have only names. */
function nameOf(action: ActionName | object): string {
  const name = isKeyed(action) ? action.id : action;
  if (name !== undefined && typeof name !== 'object') return String(name);
  throw badParameter(
    'Each action must be one of policy.actions, or an object with that as its id.',
  );
}

/** A rule for who gets which action. It lives with its caller and answers at once. */
export class Policy extends Resource {
  /** Only a `'tree'` has `nodes`, and can be written as rules, JavaScript or SQL. */
  readonly kind: 'tree' | 'boosted';
  /** Whether the log that it was found on held rewards or costs. */
  readonly measure: Measure;
  /** Absent where the log's action sets varied. */
  readonly actions: readonly ActionName[] | undefined;
  /** The columns that it reads from a row. */
  readonly columns: readonly string[];
  /** A tree's nodes, the root first. */
  readonly nodes: readonly PolicyNode[] | undefined;
  readonly #engine: Engine;
  readonly #facts: PolicyFacts;
  readonly #numeric: Set<string>;
  #handle: Handle | undefined;

  /** @internal */
  constructor(engine: Engine, handle: Handle) {
    super();
    const facts = handle.facts();
    [this.#engine, this.#facts, this.#handle] = [engine, facts, handle];
    this.kind = facts.nodes ? 'tree' : 'boosted';
    this.measure = facts.measure;
    this.actions = facts.actions && classList(facts.actions);
    this.columns = facts.columns.filter((name) => !name.startsWith(ACTION));
    this.nodes = facts.nodes?.map((node, id) => this.#toNode(node, id));
    this.#numeric = new Set(facts.numericColumns);
  }

  /** Reads what `save` wrote. It needs no workspace. */
  static async load(source: Source, ...none: []): Promise<Policy> {
    refuseOptions('Policy.load', none);
    const [engine, bytes] = await Promise.all([completeEngine(), readModelFile(source)]);
    return guarded(() => new Policy(engine, engine.Policy.load(bytes)));
  }

  /** The action for a row of cells by column name, or for an event's context. */
  choose(row: object): PolicyChoice;
  /** A boosted policy's choice among these actions, which are names or objects of features. */
  choose<Action extends ActionName | object>(
    row: object,
    actions: readonly Action[],
  ): PolicyChoice<Action>;
  choose(row: object, offered?: Offers): PolicyChoice<unknown> {
    checkRow('choose', row);
    const actions = this.#actionsAmong(offered);
    const index = this.#use((handle) =>
      this.#facts.readsEvents
        ? handle.chooseForEvent(this.#eventJson(row, actions), Math.random())
        : handle.chooseForRow(
            this.#cells(row),
            this.nodes ? [] : actions.map(nameOf),
            Math.random(),
          ),
    );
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
  toJavaScript(...none: []): string {
    refuseOptions('toJavaScript', none);
    return toJavaScript(this.#tree(), this.#facts.readsEvents, this.#engine.missingWords());
  }

  /** A tree as a `CASE` expression. */
  toSql(options: SqlOptions = {}): string {
    checkOptions('toSql', options, ['dialect'], this.#engine);
    return toSql(this.#tree(), this.#facts.readsEvents, this.#engine.missingWords(), options);
  }

  /** Frees it now. `choose` and `save` then throw. Doing so twice is harmless. */
  dispose(): void {
    this.#handle?.free();
    this.#handle = undefined;
  }

  #toNode(node: StoredNode, id: number): PolicyNode {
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
    const { question, ...place } = node.split;
    const notation = this.#facts.notations.find(([name]) => name === place.column)?.[1];
    const split = {
      ...place,
      ...(notation?.missing[0] !== undefined && { missing: notation.missing }),
      ...(notation?.decimal === ',' && { decimal: notation.decimal }),
      ...(notation?.yesNo && { isYesNo: notation.yesNo }),
    };
    if ('missing' in question) return { id, kind: 'missing', among: question.missing, ...split };
    if ('is' in question) return { id, kind: 'is', category: question.is, ...split };
    if ('isLike' in question) {
      return { id, kind: 'is', category: question.isLike, ignoresCase: true, ...split };
    }
    return {
      id,
      kind: 'below',
      ...question.below,
      threshold: this.#engine.widen(question.below.threshold),
      ...split,
    };
  }

  #actionsAmong(offered: Offers | undefined): Offers {
    if (this.nodes && offered) {
      throw badParameter('A policy tree chooses among its own actions, and takes only the row.');
    }
    if (!offered && this.#facts.needsOffers) {
      throw badParameter(
        "This policy reads the actions' own features. Pass them: choose(context, actions).",
      );
    }
    const actions = offered ?? this.actions;
    if (Array.isArray(actions) && actions.length > 0) return [...actions];
    throw badParameter('The actions to choose among must be an array of at least one.');
  }

  #eventJson(row: object, offered: Offers): string {
    const [context, actions] = [withWords(row), offered.map((action) => withWords(action))];
    if (this.nodes) return `{"U":${objectJson(context)}}`;
    return eventJson({ context, actions } as BanditEvent, undefined);
  }

  #cells(row: object): PlainCell[] {
    const found = new Map(this.columns.map((name) => [name, lookUp(row, name)]));
    const absent = this.columns.filter(
      (name) => found.get(name) === undefined && !Object.hasOwn(row, name),
    );
    if (absent.length > 0) {
      // A sparse table's row may well have none of the columns.
      const isSparse =
        Object.keys(row).every((key) => /^f\d+$/.test(key)) && /^f\d+$/.test(`${absent[0]}`);
      const mayBeSparse = isSparse || absent.length < found.size;
      const isParent = (key: string): boolean =>
        mayBeSparse && this.columns.some((name) => name.startsWith(`${key}.`));
      const strays = Object.keys(row).filter((key) => !found.has(key) && !isParent(key));
      const keys = Object.fromEntries(strays.map((key) => [key, null]));
      refuseMisspeltKeys(this.#engine, keys, absent, { mayBeSparse });
    }
    return this.#facts.columns.map((name) => {
      const cell = found.get(name);
      return plainCell(
        typeof cell === 'boolean' && this.#numeric.has(name) ? Number(cell) : cell,
        name,
      );
    });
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

/** Labels on their way from the engine and back. */

import type { LabelInfo } from '#glue/plain';
import { badParameter, guarded, SherwoodError, withoutUndefined } from '../errors.js';
import type { LabelKind } from '../generated/results.js';
import { checkOptions, isRecord, toJson } from '../options.js';
import type { Engine } from '../runtime/builds.js';
import { completeEngine } from '../runtime/local-engine.js';
import type { Label, ParsedLabel } from './example-types.js';

const FIELDS: Record<LabelKind, readonly string[]> = {
  simple: ['value', 'weight', 'initial'],
  multiclass: ['class', 'weight'],
  'cost-sensitive': ['costs'],
  bandit: ['shared', 'costs'],
  evaluation: ['chosen', 'costs'],
};

/** Reads a label alone: the part of a line before its tag and its first bar. */
export async function parseLabel<K extends LabelKind>(
  text: string,
  kind: K,
): Promise<ParsedLabel<K>> {
  if (typeof text !== 'string') throw badParameter("parseLabel takes text, such as '1:0:0.5'.");
  checkKind(kind);
  const engine = await completeEngine();
  const { label, warnings } = guarded(() => engine.parseLabel(text, toJson({ kind })));
  return { ...(labelOf(label) as Label<K>), warnings };
}

export function checkKind(kind: unknown): asserts kind is LabelKind {
  if (typeof kind === 'string' && Object.hasOwn(FIELDS, kind)) return;
  const kinds = Object.keys(FIELDS).join("', '");
  throw badParameter(`The kind of label must be one of '${kinds}', not ${String(kind)}.`);
}

/** Frozen, since changing a copy would not change the example. */
export function labelOf(facts: LabelInfo): Label {
  const { kind, isTest, text } = facts;
  const costs = facts.costs.map(([action, cost, probability]) =>
    frozen(
      kind === 'cost-sensitive'
        ? { class: action, cost }
        : { action, cost, probability: probability || undefined },
    ),
  );
  const all: Record<string, unknown> = {
    ...facts,
    class: facts.choice,
    chosen: facts.choice,
    costs: Object.freeze(costs),
  };
  const fields = Object.fromEntries(FIELDS[kind].map((name) => [name, all[name]]));
  return frozen({ kind, ...fields, isTest, text }) as Label;
}

function frozen<T extends object>(record: T): Readonly<T> {
  return Object.freeze(withoutUndefined(record));
}

/** Writes a label's fields as text, so that one grammar checks both forms. */
export function labelText(engine: Engine, label: Record<string, unknown>, kind: LabelKind): string {
  const known = [...FIELDS[kind], 'kind', 'isTest', 'text', 'warnings'];
  checkOptions(`a ${kind} label`, label, known, engine);
  if (kind === 'simple' || kind === 'multiclass') {
    const outcome = kind === 'simple' ? 'value' : 'class';
    const { weight = 1, initial = 0 } = label;
    if (label[outcome] == null && weight === 1 && initial === 0) return '';
    return spell({ ...label, weight }, FIELDS[kind]).join(' ');
  }
  const { costs = [], shared = false } = label;
  if (!Array.isArray(costs) || !costs.every(isRecord)) {
    throw badLabel('costs must be an array of objects.');
  }
  if (typeof shared !== 'boolean') throw badLabel('shared must be true or false.');
  const parts = kind === 'cost-sensitive' ? ['class', 'cost'] : ['action', 'cost', 'probability'];
  const words = costs.map((entry) => {
    checkOptions('a cost', entry, parts, engine);
    return spell(entry, parts).join(':');
  });
  const hasChoice = kind === 'evaluation' && (label.chosen != null || words.length > 0);
  const start = hasChoice ? spell(label, ['chosen']) : shared ? ['shared'] : [];
  return [...start, ...words].join(' ');
}

/** The named fields in order. Only the last ones may be left out. */
function spell(record: Record<string, unknown>, names: readonly string[]): string[] {
  const count = Math.max(1, ...names.map((name, index) => (record[name] == null ? 0 : index + 1)));
  return names.slice(0, count).map((name) => {
    const value = record[name];
    const isWhole = ['class', 'action', 'chosen'].includes(name);
    if (typeof value === 'number' && (!isWhole || value === value >>> 0)) return String(value);
    throw badLabel(`${name} must be ${isWhole ? 'a whole number from 0 up' : 'a number'}.`);
  });
}

function badLabel(rule: string): SherwoodError {
  return new SherwoodError('bad-label', `The label's ${rule}`);
}

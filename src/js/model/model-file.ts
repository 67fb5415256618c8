/** From whatever `Model.load` takes to a file and options that the engine reads. */

import type { LoadOptions } from '../generated/options.js';
import { isRecord, optionsJson, toJson } from '../options.js';
import { readModelFile } from '../runtime/sources.js';
import type { Source } from '../types.js';
import { toDocument } from './lightgbm/convert.js';
import { labelsByColumn } from './lightgbm/labels.js';
import { type Booster, damaged, fromDump, fromText } from './lightgbm/read.js';

/** A model's file, or the JSON of one that has been parsed. */
export type ModelSource = Source | { learner: object } | { tree_info: readonly object[] };

/** @internal A model's file, and the JSON of the options that it is loaded with. */
export type ModelFile = [bytes: Uint8Array, options: string];

const encode = (document: object): Uint8Array => new TextEncoder().encode(toJson(document));

function fromLightgbm(read: () => Booster, options: LoadOptions): ModelFile {
  try {
    const booster = read();
    const names = booster.names.map((name, at) => (name === `Column_${at}` ? `f${at}` : name));
    const given = options.categories ?? {};
    const columns = Array.isArray(options.columns) ? options.columns : names;
    const own = labelsByColumn(booster, columns, given);
    const categories = isRecord(given) ? { ...Object.fromEntries(own), ...given } : given;
    return [encode(toDocument(booster, names)), toJson({ ...options, categories })];
  } catch (cause) {
    throw damaged(cause);
  }
}

/** @internal */
export async function modelFile(source: ModelSource, options: LoadOptions): Promise<ModelFile> {
  const json = optionsJson('Model.load', options);
  if (isRecord(source) && 'learner' in source) return [encode(source), json];
  if (isRecord(source) && 'tree_info' in source)
    return fromLightgbm(() => fromDump(source), options);
  const bytes = await readModelFile(source as Source);
  const text = (end?: number): string => new TextDecoder().decode(bytes.subarray(0, end));
  const head = text(256);
  if (/^tree\r?\n/.test(head)) return fromLightgbm(() => fromText(text()), options);
  if (!/^\s*\{[^{]*"(num_tree_per_iteration|average_output)"/.test(head)) return [bytes, json];
  return fromLightgbm(() => fromDump(JSON.parse(text())), options);
}

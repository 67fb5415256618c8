import type { Detected, LearnerOptions } from './bandit-types.js';
import type { Engine } from './builds.js';
import { columnSlab, isList, toSlabs } from './cells.js';
import type { Crew } from './crew.js';
import { Resource } from './disposable.js';
import { badParameter, guarded, SherwoodError, withoutUndefined } from './errors.js';
import { detect, type LearnResult, type LearnSettings, learnLog } from './learn-log.js';
import { localEngine } from './local-engine.js';
import { Model } from './model.js';
import { checkOptions, isRecord, toJson } from './options.js';
import { tablePredictions } from './outputs.js';
import { startCrew } from './parallel.js';
import type { LabelledTable, TableFacts } from './protocol.js';
import { readCsv } from './read-table.js';
import { nameOf } from './sources.js';
import { Table } from './table.js';
import type { TrainOptions } from './train-options.js';
import type {
  Cancellable,
  Predictions,
  ReadOptions,
  Source,
  TableData,
  TableOptions,
  WorkspaceInfo,
  WorkspaceOptions,
} from './types.js';

const TABLE_OPTIONS = ['name', 'types', 'missing', 'decimal', 'signal'];
const READ_OPTIONS = [
  ...TABLE_OPTIONS,
  'format',
  'delimiter',
  'encoding',
  'header',
  'skipLines',
  'onProgress',
];

/** Starts the workers that hold tables and train on them. */
export async function openWorkspace(options: WorkspaceOptions = {}): Promise<Workspace> {
  const { crew, info } = await startCrew({ ...options });
  try {
    const engine = await localEngine();
    checkOptions(engine, 'openWorkspace', options, ['threads', 'parallel']);
    return new Workspace(crew, info, engine);
  } catch (error) {
    await crew.stop(closed());
    throw error;
  }
}

function closed(): SherwoodError {
  return new SherwoodError('disposed', 'The workspace has been closed. Open a new one.');
}

export class Workspace extends Resource {
  /** How work runs here, and why not on more threads. */
  readonly info: WorkspaceInfo;
  readonly #crew: Crew;
  readonly #engine: Engine;

  /** @internal */
  constructor(crew: Crew, info: WorkspaceInfo, engine: Engine) {
    super();
    this.info = info;
    this.#crew = crew;
    this.#engine = engine;
  }

  /** Streams a CSV or TSV file, gzipped or not, into typed columns. */
  async readTable(source: Source, options: ReadOptions = {}): Promise<Table> {
    checkOptions(this.#engine, 'readTable', options, READ_OPTIONS);
    return this.#makeTable(options.name ?? nameOf(source), (id) =>
      readCsv(this.#crew, id, source, options),
    );
  }

  /** Copies row objects, columns or a matrix into typed columns. */
  async table(data: TableData, options: TableOptions = {}): Promise<Table> {
    checkOptions(this.#engine, 'table', options, TABLE_OPTIONS);
    const { name, signal, ...typing } = options;
    const { names, slabs } = toSlabs(data);
    return this.#makeTable(name, (id) =>
      this.#crew.call('buildTable', [id, toJson(typing), names, slabs], { signal }),
    );
  }

  async train(table: Table, options: TrainOptions): Promise<Model> {
    checkOptions(this.#engine, 'train', options);
    const { target, weight, validation, signal, onProgress, ...params } = options;
    const named = {
      target: isList(target) ? undefined : target,
      weight: isList(weight) ? undefined : weight,
      validation: isRecord(validation) ? undefined : validation,
    };
    const input = this.#labelled({ table, target, weight });
    const held = isRecord(validation) ? this.#validation(validation, input) : undefined;
    const json = toJson({ ...params, ...named });
    const [packed, warnings] = await this.#crew.call('train', [input, held, json], {
      signal,
      onProgress,
    });
    return guarded(() => new Model(this.#engine, this.#engine.Model.unpack(packed), warnings));
  }

  /** Columns match by name. Their order and any extra ones do not matter. */
  async predict(model: Model, table: Table, options: Cancellable = {}): Promise<Predictions> {
    checkOptions(this.#engine, 'predict', options, ['signal']);
    const [packed, id] = [Model.pack(model), Table.idIn(this.#crew, table)];
    const [values, warnings] = await this.#crew.call('predict', [packed, id], options);
    return tablePredictions(values, table.rows, warnings.map(withoutUndefined), model.classes);
  }

  /** Streams a VW, JSON or DSJSON log through a learner. With no options, the log chooses it. */
  learn(
    source: Source,
    options: string | (LearnerOptions & LearnSettings) = {},
    settings: LearnSettings = {},
  ): Promise<LearnResult> {
    return learnLog(this.#crew, this.#engine, source, options, settings);
  }

  /** Whether a source is a table or a log, from its start. A stream is used up by this. */
  async detect(source: Source, options: Cancellable = {}): Promise<Detected> {
    checkOptions(this.#engine, 'detect', options, ['signal']);
    return detect(this.#engine, source, options.signal);
  }

  /** Ends the workers and frees the tables. Pending calls reject. Models stay usable. */
  async close(): Promise<void> {
    await this.#crew.stop(closed());
  }

  dispose(): void {
    void this.close();
  }

  async #makeTable(
    name: string | undefined,
    fill: (id: number) => Promise<TableFacts>,
  ): Promise<Table> {
    const id = this.#crew.newId();
    try {
      return new Table(this.#crew, id, name ?? 'table', await fill(id));
    } catch (error) {
      this.#crew.release(id);
      throw error;
    }
  }

  #labelled({ table, target, weight }: Record<string, unknown>): LabelledTable {
    return {
      table: Table.idIn(this.#crew, table),
      target: isList(target) ? columnSlab('target', target) : undefined,
      weight: isList(weight) ? columnSlab('weight', weight) : undefined,
    };
  }

  #validation(given: Record<string, unknown>, training: LabelledTable): LabelledTable {
    const validation = 'table' in given ? given : { table: given };
    checkOptions(this.#engine, 'validation', validation, ['table', 'target', 'weight']);
    const held = this.#labelled(validation);
    if ((['target', 'weight'] as const).some((name) => validation[name] != null && !held[name])) {
      throw badParameter(
        "A validation's target and weight are arrays. Columns go by training's names.",
      );
    }
    if (training.target && !held.target) {
      throw badParameter('The target is an array, so validation needs its own: { table, target }.');
    }
    return held;
  }
}

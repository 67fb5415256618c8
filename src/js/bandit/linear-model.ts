import type { Learner as Handle } from '#glue/plain';
import { shareAcrossEntries } from '../entries.js';
import { guarded } from '../errors.js';
import type { LinearOptions } from '../generated/options.js';
import { isRecord, refuseOptions, toJson } from '../options.js';
import { completeEngine } from '../runtime/local-engine.js';
import { readModelFile } from '../runtime/sources.js';
import type { Source } from '../types.js';
import { objectJson } from './events.js';
import type { Example } from './example.js';
import { Learner, ofKind } from './learner.js';
import type { LinearPrediction } from './types.js';

/** An online regression, or with `--csoaa` a cost-sensitive classifier. */
export class LinearModel extends Learner<object> {
  /** Tells it from a `Bandit`, as in what `ws.learn` gives. */
  readonly kind = 'linear';
  readonly #hasClasses: boolean;

  /** @internal */
  constructor(handle: Handle) {
    super(ofKind(handle, false));
    this.#hasClasses = handle.fixedActions() !== undefined;
  }

  /** From options or VW's option string. It is a regression unless it is given classes. */
  static async create(
    options: (LinearOptions & { classes?: number }) | string = {},
  ): Promise<LinearModel> {
    const engine = await completeEngine();
    const given = isRecord(options) ? { kind: 'linear', ...options } : options;
    return guarded(() => new LinearModel(new engine.Learner(toJson(given))));
  }

  /** Reads our own file or VW's. */
  static async load(source: Source, ...none: []): Promise<LinearModel> {
    refuseOptions('LinearModel.load', none);
    const [engine, bytes] = await Promise.all([completeEngine(), readModelFile(source)]);
    return guarded(() => new LinearModel(engine.Learner.load(bytes)));
  }

  /** A plain object's features are in the default namespace, and a nested object names its own. */
  predict(example: object | string | Example): LinearPrediction {
    const values = [...this.withEvent(example, 'predict', (handle) => handle.process(false))];
    if (!this.#hasClasses) return { value: values[0] as number };
    const least = values.reduce((least, cost) => Math.min(least, cost));
    return { value: values.indexOf(least) + 1, costs: values };
  }

  /** Learns from a labelled example in VW's text or JSON. */
  learn(example: string | Example, ...none: []): void {
    refuseOptions('learn', none);
    this.withEvent(example, 'learn', (handle) => handle.process(true));
  }

  /** Adds a class, and returns its number. It starts at the highest cost seen, and the rest stay. */
  addClass(): number {
    return this.use((handle) => {
      const count = (handle.fixedActions() ?? 0) + 1;
      handle.setClasses(count);
      return count;
    });
  }

  /** @internal */
  protected toJson(features: object): string {
    return objectJson(features);
  }
}
shareAcrossEntries(LinearModel, 'LinearModel');

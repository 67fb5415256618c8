import type { Assessment, Model, Threshold } from 'sherwood-ml';
import { givesProbabilities } from '../../shared/outputs';
import type { ModelItem } from '../../workspace/items';
import { store } from '../../workspace/store';
import { storedFields } from '../../workspace/storedFields';
import { goalFields, readGoal } from './goal';
import { startingThreshold } from './operatingPoints';

interface Decision {
  readonly threshold: Threshold | undefined;
  readonly fields?: Record<string, string>;
}

/** A new run takes over the costs and the capacity of an earlier one that flags the same class. */
export function firstDecision(model: Model, earlier: ModelItem | undefined): Decision {
  const now = earlier && (store.find(earlier.id) as ModelItem | undefined);
  const [before, { assessment }] = [now?.run, model];
  const flagged = (it: Pick<Assessment, 'curves'> | undefined) =>
    it?.curves?.map(({ classIndex }) => classIndex).join();
  const isAlike =
    before?.options.target === model.target &&
    assessment?.curves?.length === 1 &&
    flagged(before?.assessment) === flagged(assessment);
  if (now && isAlike && givesProbabilities(model)) {
    const { text } = storedFields(now);
    const { options } = readGoal({ text }, assessment.rows);
    const fields = Object.fromEntries(goalFields(0).map(({ name }) => [name, text(name)]));
    if (options) return { threshold: model.chooseThreshold(options), fields };
  }
  return { threshold: startingThreshold(model) };
}

import { Bandit, LinearModel, SherwoodError } from 'sherwood-ml';

/** A learner's file does not say in its name which kind it is. */
export function loadLearner(file: File): Promise<Bandit | LinearModel> {
  return Bandit.load(file).catch((error: unknown) => {
    if (error instanceof SherwoodError && error.code === 'bad-parameter')
      return LinearModel.load(file);
    throw error;
  });
}

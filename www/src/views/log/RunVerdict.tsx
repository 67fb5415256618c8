import { formatNumber, plural } from '../../shared/format';
import type { LearnerItem } from '../../workspace/items';
import type { Learner } from './useLearning';

export interface Learned {
  run: NonNullable<LearnerItem['run']>;
  learner: Learner;
}

/** What was learned and what its loss means, in plain words. */
export function RunVerdict({ run, learner }: Learned) {
  const { options = '', examples, averageLoss, passes, progress } = run;
  const events = plural(examples, 'event');
  if (averageLoss === null) {
    return (
      <div class="notice verdict doubtful">
        <strong>Read {events}, but had none to score.</strong>
        <p>Only an event with a label counts. A bandit's label needs a cost and a probability.</p>
      </div>
    );
  }

  const isBandit = learner.kind === 'bandit';
  const verb = /(^| )(-t|--testonly)( |$)/.test(options) ? 'was tested on' : 'learned from';
  const loss = formatNumber(averageLoss);
  const reward = averageLoss < 0 ? `, which is a reward of ${formatNumber(-averageLoss)}` : '';
  return (
    <div class="notice verdict good">
      <strong>
        {isBandit ? 'A contextual bandit' : 'A linear model'} {verb} {events}
        {passes > 1 && `, in ${passes} passes`}.
      </strong>
      <p>
        {isBandit
          ? `Its choices would have cost an estimated ${loss} per event${reward}.`
          : `Its average loss is ${loss}.`}{' '}
        {describeScoring(
          passes,
          progress.some(({ heldOut }) => heldOut),
        )}
      </p>
    </div>
  );
}

function describeScoring(passes: number, heldOut: boolean): string {
  if (heldOut) return 'That is on events held out from learning.';
  if (passes > 1) return 'Later passes score events it has seen, so expect worse on new ones.';
  return 'Each event was scored before it was learned.';
}

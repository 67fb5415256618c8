import type { Assessment, Metrics, Model } from 'sherwood-ml';
import { targetOf } from '../model/outputs';
import { formatNumber, formatShare, plural } from '../shared/format';
import { Part } from '../shared/Heading';
import { ClassQuality } from './ClassQuality';
import { NumberQuality } from './NumberQuality';

const METRICS: Record<keyof Metrics, readonly [name: string, perfect: string]> = {
  rmse: ['Typical error (RMSE)', '0'],
  mae: ['Average error (MAE)', '0'],
  r2: ['Variation explained (R²)', '100%'],
  pinball: ['Quantile loss', '0'],
  accuracy: ['Right answers', '100%'],
  logloss: ['Log loss', '0'],
  auc: ['Area under ROC', '1'],
  averagePrecision: ['Average precision', '1'],
};

export function QualityView({ model, assessment }: { model: Model; assessment: Assessment }) {
  const { rows, metrics, sample } = assessment;
  return (
    <>
      <Part
        title={`On ${plural(rows, 'held-out row')}`}
        note="These rows shaped no tree that was scored, though they may have chosen when to stop."
      >
        <dl class="scores">
          {Object.entries(METRICS).map(([key, [name, perfect]]) => {
            const score = metrics[key as keyof Metrics];
            const format = key === 'accuracy' || key === 'r2' ? formatShare : formatNumber;
            return (
              score && (
                <div key={key} data-metric={key}>
                  <dt>{name}</dt>
                  <dd class="figure">{format(score.value)}</dd>
                  <dd>
                    Guessing gets {format(score.baseline)}, and {perfect} is perfect.
                  </dd>
                </div>
              )
            );
          })}
        </dl>
      </Part>
      {model.classes && (
        <ClassQuality classes={model.classes.map(String)} assessment={assessment} />
      )}
      {sample && <NumberQuality target={targetOf(model)} {...sample} />}
    </>
  );
}

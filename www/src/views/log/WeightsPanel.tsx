import { useMemo } from 'preact/hooks';
import { TermRow } from './TermRow';
import type { Learner } from './useLearning';

const SHOWN = 20;

export function WeightsPanel({ learner }: { learner: Learner }) {
  const weights = useMemo(() => learner.weights({ top: SHOWN }), [learner]);
  const largest = Math.max(...weights.map(({ effectiveWeight }) => Math.abs(effectiveWeight)));
  return (
    <section class="panel" aria-labelledby="weights-heading">
      <h2 id="weights-heading">Strongest weights</h2>
      <p class="muted">
        {learner.kind === 'bandit'
          ? 'Blue lowers the expected cost, and so favours an action. Orange raises it.'
          : 'Orange raises the score, and blue lowers it.'}{' '}
        A name reads <code>namespace^feature</code>, and <code>*</code> joins a combination.
        {weights.some(({ name }) => name?.endsWith('[0]')) &&
          ' A number in brackets is the action, class or voting model, counted from 0.'}
      </p>
      {weights.length === 0 ? (
        <p class="placeholder">Every weight is still zero.</p>
      ) : (
        <div class="listing terms">
          <table aria-labelledby="weights-heading">
            <thead>
              <tr>
                <th scope="col">Feature</th>
                <th scope="col">Weight</th>
              </tr>
            </thead>
            <tbody>
              {weights.map(({ name, slot, effectiveWeight }) => (
                <TermRow
                  key={slot}
                  name={name ?? `Slot ${slot}`}
                  value={effectiveWeight}
                  largest={largest}
                />
              ))}
            </tbody>
          </table>
        </div>
      )}
    </section>
  );
}

import { type ReadLogOptions, SherwoodError } from 'sherwood-ml';
import { formatCount } from '../../shared/format';
import { advises } from '../../shared/plainly';

type MissingOutcome = ReadLogOptions['missingOutcome'];

export function asksAboutOutcomes(error: unknown): error is SherwoodError {
  return error instanceof SherwoodError && advises(error, 'missingOutcome');
}

interface Props {
  value: MissingOutcome;
  /** Whatever stopped the reading of the log, if anything did. */
  error: unknown;
  onChoose: (value: MissingOutcome) => void;
}

/** It shows once the package has asked, and stays so that the answer can be changed. */
export function OutcomeQuestion({ value, error, onChoose }: Props) {
  const isAsked = asksAboutOutcomes(error);
  if (!isAsked && value === undefined) return null;
  const answer = (meaning: MissingOutcome, words: string) => (
    <button type="button" aria-pressed={value === meaning} onClick={() => onChoose(meaning)}>
      {words}
    </button>
  );
  return (
    <div class={isAsked ? 'notice stack' : 'controls centred'}>
      {isAsked ? <p role="alert">{ask(error)}</p> : <span class="muted">An empty outcome is</span>}
      <div class={isAsked ? 'controls' : 'switch'}>
        {answer(0, 'Zero: nothing came of it')}
        {answer('unknown', 'Unknown: leave it out')}
      </div>
    </div>
  );
}

function ask({ column, count = 0, total }: SherwoodError): string {
  const some = total ? `${formatCount(count)} of ${formatCount(total)}` : 'Many';
  const finding =
    column === undefined ? `${some} events have no cost.` : `${some} rows have no “${column}”.`;
  return `${finding} Is that zero, as where only clicks or purchases are recorded, or is it unknown? The answer can change which action wins.`;
}

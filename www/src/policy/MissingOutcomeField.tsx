import { type ReadLogOptions, SherwoodError } from 'sherwood-ml';
import { Choice } from '../shared/Fields';

export type MissingOutcome = ReadLogOptions['missingOutcome'];

export function asksAboutOutcomes(error: unknown): error is SherwoodError {
  return (
    error instanceof SherwoodError &&
    error.code === 'ambiguous-input' &&
    error.message.includes('missingOutcome')
  );
}

interface Props {
  value: MissingOutcome;
  /** Whatever stopped the reading of the log, if anything did. */
  error: unknown;
  onChoose: (value: MissingOutcome) => void;
}

/** It shows once the package has asked, and stays so that the answer can be changed. */
export function MissingOutcomeField({ value, error, onChoose }: Props) {
  const question = asksAboutOutcomes(error) && error.message.split(' Set missingOutcome')[0];
  if (!question && value === undefined) return null;
  return (
    <div class={question ? 'notice warnings stack' : 'stack'}>
      {question && <p role="alert">{question}</p>}
      <div class="controls">
        <Choice
          label="What an empty outcome means"
          prompt="Choose what it means"
          value={String(value ?? '')}
          options={[
            ['0', 'Zero: nothing came of it'],
            ['unknown', 'Not known: leave those rows out'],
          ]}
          onChoose={(chosen) =>
            onChoose(chosen === '' ? undefined : chosen === '0' ? 0 : 'unknown')
          }
        />
      </div>
    </div>
  );
}

import { FileButton } from '../../components/FileButton';
import { Section } from '../../components/Section';
import { store } from '../../workspace/store';
import { SAMPLES } from './samples';
import type { Opening } from './useOpening';

const MAX_RECENT = 6;

export function StartView({ opening }: { opening: Opening }) {
  const recent = store.items.filter(({ sourceId }) => !store.find(sourceId)).slice(-MAX_RECENT);
  return (
    <div class="start">
      <div class="welcome">
        <h2>See what predicts it, how well, and why</h2>
        <p class="muted">
          Boosted trees and bandits that learn in your browser. There is nothing to install, and
          your data never leaves this device.
        </p>
      </div>
      <div class="drop-zone">
        <div class="controls centred">
          <FileButton primary onFile={opening.open}>
            Choose a file
          </FileButton>
          <span>or drop one anywhere</span>
        </div>
        <small>
          A table (CSV, Excel, JSON, Parquet or Arrow), a Vowpal Wabbit log, or an XGBoost or
          LightGBM model. It is kept in this browser until you <a href="#workspace">remove it</a>.
        </small>
      </div>
      {recent.length > 0 && (
        <Section title="Carry on">
          <div class="controls">
            {recent.toReversed().map(({ id, name }) => (
              <a key={id} class="button" href={`#${id}`}>
                {name}
              </a>
            ))}
          </div>
        </Section>
      )}
      <Section title="Or try a sample">
        <div class="samples">
          {SAMPLES.map((sample) => (
            <button key={sample.title} type="button" onClick={() => opening.openSample(sample)}>
              <strong>{sample.title}</strong> <span>{sample.question}</span>{' '}
              <small>{sample.credit}.</small>
            </button>
          ))}
        </div>
      </Section>
    </div>
  );
}

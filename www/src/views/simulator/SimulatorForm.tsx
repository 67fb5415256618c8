import { useState } from 'preact/hooks';
import { RunButtons } from '../../components/RunButtons';
import { attempt } from '../../hooks/useAsync';
import { STORAGE_NAME } from '../../workspace/storage';
import { EXPLORERS } from './explorers';
import type { SimulationSettings } from './Simulation';
import { MAX_READERS, MAX_TOPICS } from './world';

interface Props {
  running: boolean;
  onRun: (settings: SimulationSettings) => void;
  onStop: () => void;
}

const FIELDS = [
  { name: 'visits', label: 'Visits', initial: 10_000, min: 100, max: 1_000_000 },
  { name: 'seed', label: 'Seed', initial: 1, min: 0, max: 999_999_999 },
  { name: 'readers', label: 'Kinds of reader', initial: 4, min: 2, max: MAX_READERS },
  { name: 'topics', label: 'Topics', initial: 5, min: 2, max: MAX_TOPICS },
  { name: 'delay', label: 'Clicks late by', initial: 0, min: 0, max: 10_000 },
  { name: 'changeAt', label: 'Tastes change at', initial: 0, min: 0, max: 1_000_000 },
] as const;

export function SimulatorForm({ running, onRun, onStop }: Props) {
  const [stored] = useState(readStored);
  return (
    <form
      class="run-form"
      onInput={(event) => remember(event.currentTarget)}
      onSubmit={(event) => {
        event.preventDefault();
        onRun(readSettings(new FormData(event.currentTarget)));
      }}
    >
      <div class="world-fields">
        {FIELDS.map(({ name, label, initial, ...limits }) => (
          <div key={name} class="field">
            <label for={name}>{label}</label>
            <input
              id={name}
              name={name}
              type="number"
              required
              defaultValue={stored?.get(name) ?? initial}
              {...limits}
            />
          </div>
        ))}
      </div>
      <small>“Clicks late by” and “Tastes change at” count visits. With 0, neither happens.</small>
      <label class="check">
        <input
          type="checkbox"
          name="hasRawNumbers"
          defaultChecked={stored?.has('hasRawNumbers') ?? false}
        />
        Know only each reader's age and id
      </label>
      <fieldset class="explorers">
        <legend>Explorers</legend>
        {EXPLORERS.map(({ id, name, idea, isDefault }) => (
          <label key={id} class="check">
            <input type="checkbox" name={id} defaultChecked={stored?.has(id) ?? isDefault} />
            <span>
              {name} <small>{idea}</small>
            </span>
          </label>
        ))}
      </fieldset>
      <div class="controls">
        <RunButtons start="Simulate" stop="Stop" running={running} onStop={onStop} />
      </div>
    </form>
  );
}

const STORAGE_KEY = `${STORAGE_NAME} simulator`;

/** Where the browser refuses storage, the settings last only until a reload. */
function remember(form: HTMLFormElement): void {
  const pairs = [...new FormData(form)].map(([name, value]) => [name, String(value)]);
  attempt(() => localStorage.setItem(STORAGE_KEY, String(new URLSearchParams(pairs))));
}

function readStored(): URLSearchParams | undefined {
  const { value } = attempt(() => localStorage.getItem(STORAGE_KEY));
  return value ? new URLSearchParams(value) : undefined;
}

function readSettings(form: FormData): SimulationSettings {
  const number = (name: (typeof FIELDS)[number]['name']) => Number(form.get(name));
  return {
    visits: number('visits'),
    readers: number('readers'),
    topics: number('topics'),
    seed: number('seed'),
    delay: number('delay'),
    changeAt: number('changeAt'),
    hasRawNumbers: form.has('hasRawNumbers'),
    explorers: EXPLORERS.filter(({ id }) => form.has(id)),
  };
}

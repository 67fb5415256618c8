export type Mode = 'learn' | 'decide';

interface Props {
  /** What learning is called for this kind of data. */
  learn: string;
  mode: Mode;
  onMode: (mode: Mode) => void;
}

/** Switches between training a model and finding a policy. */
export function ModeSwitch({ learn, mode, onMode }: Props) {
  const choice = (value: Mode, text: string) => (
    <button type="button" aria-pressed={mode === value} onClick={() => onMode(value)}>
      {text}
    </button>
  );
  return (
    <div class="switch">
      {choice('learn', learn)}
      {choice('decide', 'Choose actions')}
    </div>
  );
}

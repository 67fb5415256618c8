export type Aim = 'learn' | 'decide';

interface Props {
  /** What learning is called for this kind of data. */
  learn: string;
  aim: Aim;
  onAim: (aim: Aim) => void;
}

/** The two things to do with data. */
export function AimSwitch({ learn, aim, onAim }: Props) {
  const choice = (value: Aim, text: string) => (
    <button type="button" aria-pressed={aim === value} onClick={() => onAim(value)}>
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

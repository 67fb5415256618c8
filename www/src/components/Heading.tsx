import type { ComponentChildren } from 'preact';
import { useId } from 'preact/hooks';

interface Props {
  name: string;
  facts: string;
  children?: ComponentChildren;
}

/** What is open, at the top of its view. */
export function Heading({ name, facts, children }: Props) {
  return (
    <div class="heading">
      <h2>
        {name} <span class="muted">{facts}</span>
      </h2>
      {children}
    </div>
  );
}

export type Aim = 'learn' | 'decide';

interface AimProps {
  /** What learning is called for this kind of data. */
  learn: string;
  aim: Aim;
  onAim: (aim: Aim) => void;
}

/** The two things to do with data. */
export function AimSwitch({ learn, aim, onAim }: AimProps) {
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

interface PartProps {
  title: string;
  /** How to read it, in a sentence or two. */
  note?: ComponentChildren;
  children: ComponentChildren;
}

/** A titled part of a view. */
export function Part({ title, note, children }: PartProps) {
  const id = useId();
  return (
    <section class="part" aria-labelledby={id}>
      <div>
        <h3 id={id}>{title}</h3>
        {note && <small>{note}</small>}
      </div>
      {children}
    </section>
  );
}

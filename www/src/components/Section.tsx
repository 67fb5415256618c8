import type { ComponentChildren } from 'preact';
import { useId } from 'preact/hooks';

interface Props {
  title: string;
  /** How to read it, in a sentence or two. */
  note?: ComponentChildren;
  children: ComponentChildren;
}

/** A titled section of a view. */
export function Section({ title, note, children }: Props) {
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

import type { ComponentChildren } from 'preact';

interface Props {
  label: string;
  look?: string;
  children: ComponentChildren;
}

/** Holds what may be too big for its place. */
export function Scroller({ label, look = 'listing', children }: Props) {
  return (
    <section class={`scroller ${look}`} aria-label={label} tabindex={0}>
      {children}
    </section>
  );
}

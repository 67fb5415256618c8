import type { ComponentChildren } from 'preact';

interface Props {
  label: string;
  className?: string;
  children: ComponentChildren;
}

/** A scrolling region that the keyboard can reach. */
export function Scroller({ label, className = 'listing', children }: Props) {
  return (
    <section class={`scroller ${className}`} aria-label={label} tabindex={0}>
      {children}
    </section>
  );
}

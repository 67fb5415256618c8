import type { ComponentChildren } from 'preact';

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

import type { WordEffect } from 'sherwood-ml';

/** Words in two lists, by the way that they move the prediction. */
export function Words({ title, words }: { title: string; words: readonly WordEffect[] }) {
  if (words.length === 0) return null;
  const sides = [
    { name: 'Raise', own: words.filter(({ value }) => value > 0) },
    { name: 'Lower', own: words.filter(({ value }) => value < 0) },
  ];
  return (
    <figure class="words">
      <figcaption>{title}</figcaption>
      {sides.map(
        ({ name, own }) =>
          own.length > 0 && (
            <p key={name}>
              <span class="muted">{name}</span>
              {own.map(({ word }) => (
                <span key={word} class={`word ${name.toLowerCase()}`}>
                  {word}
                </span>
              ))}
            </p>
          ),
      )}
    </figure>
  );
}

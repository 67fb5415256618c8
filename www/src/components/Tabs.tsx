import type { ComponentChildren } from 'preact';
import { useId } from 'preact/hooks';

/** What each tab shows, by its name. One with nothing to show yet cannot be chosen. */
export type Views = Readonly<Record<string, ComponentChildren>>;

interface Props {
  views: Views;
  chosen: string;
  onChoose: (name: string) => void;
}

export function Tabs({ views, chosen, onChoose }: Props) {
  const id = useId();
  const ready = Object.keys(views).filter((name) => views[name]);
  const current = ready.includes(chosen) ? chosen : ready[0];

  function onKeyDown({ key }: KeyboardEvent) {
    const here = ready.indexOf(current ?? '');
    const places: Record<string, number> = {
      ArrowLeft: here - 1,
      ArrowRight: here + 1,
      Home: 0,
      End: -1,
    };
    const place = places[key];
    const name = place === undefined ? undefined : ready.at(place % ready.length);
    if (name === undefined) return;
    onChoose(name);
    document.getElementById(id + name)?.focus();
  }

  return (
    <div class="panel tabbed">
      <div class="tabs" role="tablist" aria-label="Views" onKeyDown={onKeyDown}>
        {Object.keys(views).map((name) => (
          <button
            key={name}
            id={id + name}
            type="button"
            role="tab"
            aria-selected={name === current}
            tabindex={name === current ? 0 : -1}
            disabled={!views[name]}
            onClick={() => onChoose(name)}
          >
            {name}
          </button>
        ))}
      </div>
      <div key={current} class="view" role="tabpanel" aria-labelledby={id + current}>
        {current && views[current]}
      </div>
    </div>
  );
}

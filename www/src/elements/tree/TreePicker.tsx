import { useLayoutEffect, useRef } from 'preact/hooks';
import type { Model } from 'sherwood-ml';
import { useAsync } from '../../hooks/useAsync';
import { pause } from '../../shared/pause';

const MAX_BARS = 120;
/** How long to read trees before the page gets a turn. */
const SLICE_MILLISECONDS = 10;

interface Props {
  model: Model;
  index: number;
  /** The chosen tree in words. */
  name: string;
  onPick: (index: number) => void;
}

/** A strip of the whole ensemble to sweep through, and a number to land on one tree. */
export function TreePicker({ model, index, name, onPick }: Props) {
  const count = model.treeCount;
  const { value: sizes = [] } = useAsync((signal) => measureTrees(model, signal), [model]);
  const largest = Math.max(...sizes) || 1;

  function pick(number: number) {
    if (Number.isInteger(number) && number >= 1 && number <= count) onPick(number - 1);
  }
  const range = { min: 1, max: count };

  // With a `value`, any redrawing would fill the field again while someone is typing in it.
  const field = useRef<HTMLInputElement>(null);
  function showNumber() {
    if (field.current) field.current.valueAsNumber = index + 1;
  }
  useLayoutEffect(showNumber, [index]);

  return (
    <div class="tree-picker">
      <input
        type="number"
        aria-label="Tree number"
        ref={field}
        {...range}
        onInput={(event) => pick(event.currentTarget.valueAsNumber)}
        onBlur={showNumber}
      />
      <div class="tree-name">
        <h3>{name}</h3>
        <small>Taller bars are trees that move predictions more.</small>
      </div>
      <div class="strip" style={{ '--bars': Math.min(count, MAX_BARS) }}>
        {sizes.map((size, bar) => (
          <i
            key={bar}
            class={
              bar === Math.round((index / (count - 1 || 1)) * (sizes.length - 1))
                ? 'chosen'
                : undefined
            }
            style={{ '--size': `${(100 * size) / largest}%` }}
          />
        ))}
        <input
          type="range"
          aria-label="Pick a tree"
          aria-valuetext={name}
          {...range}
          value={index + 1}
          onInput={(event) => pick(event.currentTarget.valueAsNumber)}
        />
      </div>
    </div>
  );
}

/** For evenly spaced trees, the mean size of what they add to a row. */
async function measureTrees(model: Model, signal: AbortSignal): Promise<number[]> {
  const bars = Math.min(model.treeCount, MAX_BARS);
  const sizes: number[] = [];
  let deadline = 0;
  for (let bar = 0; bar < bars; bar++) {
    if (performance.now() > deadline) {
      await pause();
      signal.throwIfAborted();
      deadline = performance.now() + SLICE_MILLISECONDS;
    }
    const { nodes } = model.tree(Math.round((bar / (bars - 1 || 1)) * (model.treeCount - 1)));
    const leaves = nodes.filter(({ kind }) => kind === 'leaf');
    const moved = leaves.reduce((sum, { value, cover }) => sum + Math.abs(value) * cover, 0);
    sizes.push(moved / (nodes[0]?.cover || 1));
  }
  return sizes;
}

interface Props {
  index: number;
  count: number;
  /** The chosen tree in words. */
  name: string;
  onPick: (index: number) => void;
}

/** A slider to sweep through thousands of trees, and a number to land on one. */
export function TreePicker({ index, count, name, onPick }: Props) {
  function pick(number: number) {
    if (Number.isInteger(number) && number >= 1 && number <= count) onPick(number - 1);
  }
  const number = { min: 1, max: count, value: index + 1 };

  return (
    <div class="tree-picker">
      <input
        type="number"
        aria-label="Tree number"
        {...number}
        onInput={(event) => pick(event.currentTarget.valueAsNumber)}
        onBlur={(event) => {
          event.currentTarget.valueAsNumber = index + 1;
        }}
      />
      <input
        type="range"
        aria-label="Pick a tree"
        aria-valuetext={name}
        {...number}
        onInput={(event) => pick(event.currentTarget.valueAsNumber)}
      />
      <h3>{name}</h3>
    </div>
  );
}

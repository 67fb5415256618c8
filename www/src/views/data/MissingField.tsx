import { useState } from 'preact/hooks';
import { Field } from '../../components/Fields';
import type { ReadSettings } from '../../workspace/items';

type Missing = ReadSettings['missing'];

/** Text in `missing` replaces the usual words among labels, so they are listed again. */
const USUAL = [
  ...new Set(
    'NA N/A n.a. #N/A #NA <NA> NaN -nan null Null (null) #NULL! \\N undefined ?'
      .split(' ')
      .flatMap((word) => [word, word.toLowerCase(), word.toUpperCase()]),
  ),
];

/** The cells that a person listed, and whether the usual words are missing too. */
export function splitMissing(missing: Missing) {
  const cells = (missing ?? USUAL).map(String).filter(Boolean);
  const hasUsual = USUAL.every((word) => cells.includes(word));
  return { own: hasUsual ? cells.filter((cell) => !USUAL.includes(cell)) : cells, hasUsual };
}

export function MissingField(props: { missing: Missing; onChange: (missing: Missing) => void }) {
  const { own, hasUsual } = splitMissing(props.missing);
  const [typed, setTyped] = useState<string>();
  const text = typed ?? own.join('\n');

  function change(next: string, withUsual: boolean) {
    const cells = next.split('\n').flatMap((line) => line.trim() || []);
    setTyped(next);
    if (cells.length === 0) props.onChange(withUsual ? undefined : []);
    // A list of only numbers would add to the usual words. With '' in it, it replaces them.
    else props.onChange([...cells, ...(withUsual ? USUAL : [''])]);
  }

  return (
    <div class="field">
      <Field label="Cells that mean missing">
        {(attributes) => (
          <textarea
            {...attributes}
            rows={2}
            placeholder="One on each line"
            value={text}
            onInput={(event) => change(event.currentTarget.value, hasUsual)}
          />
        )}
      </Field>
      <label class="check">
        <input
          type="checkbox"
          checked={hasUsual}
          onChange={(event) => change(text, event.currentTarget.checked)}
        />
        <small>Also NA, null, ? and the like</small>
      </label>
    </div>
  );
}

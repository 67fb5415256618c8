import { useState } from 'preact/hooks';
import { Field } from '../shared/Fields';
import type { ReadSettings } from '../workspace/items';

type Missing = ReadSettings['missing'];

/** The reader's `missing` replaces its usual words and matches by case, so they are listed again. */
const USUAL = [
  ...new Set(
    'NA N/A n.a. #N/A #NA <NA> NaN -nan null Null (null) #NULL! \\N undefined ?'
      .split(' ')
      .flatMap((word) => [word, word.toLowerCase(), word.toUpperCase()]),
  ),
];

/** The cells that a person listed, and whether the usual words are missing too. */
export function splitMissing(missing: Missing) {
  const cells = (missing ?? USUAL).map(String);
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
    props.onChange(!withUsual ? cells : cells.length > 0 ? [...cells, ...USUAL] : undefined);
  }

  return (
    <div class="field">
      <Field label="Cells that mean missing">
        {(ties) => (
          <textarea
            {...ties}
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

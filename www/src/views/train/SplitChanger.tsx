import { useState } from 'preact/hooks';
import type { ColumnInfo } from 'sherwood-ml';
import { Collapsible } from '../../components/Fields';
import type { Run } from '../../workspace/items';
import type { SplitSettings } from '../../workspace/notes';
import { aimOf } from './question';
import { SplitFields, splitFor } from './SplitFields';

interface Props {
  columns: readonly ColumnInfo[];
  options: Run['options'];
  onTrain: (split: SplitSettings) => void;
}

/** Repeats a run with another split. */
export function SplitChanger({ columns, options, onTrain }: Props) {
  const aim = aimOf(options);
  const [split, setSplit] = useState<SplitSettings>(() => splitFor(columns, aim, options));
  return (
    <Collapsible title="Change the split">
      <SplitFields {...{ columns, aim, split }} onChange={setSplit} />
      <button type="button" onClick={() => onTrain(split)}>
        Train with this split
      </button>
    </Collapsible>
  );
}

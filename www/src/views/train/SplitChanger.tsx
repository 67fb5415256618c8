import { useState } from 'preact/hooks';
import type { ColumnInfo } from 'sherwood-ml';
import { Folded } from '../../components/Fields';
import type { Run } from '../../workspace/items';
import { SplitFields, splitFor } from './SplitFields';
import type { SplitSettings } from './settings';

interface Props {
  columns: readonly ColumnInfo[];
  options: Run['options'];
  onTrain: (split: SplitSettings) => void;
}

/** Repeats a run with another split. */
export function SplitChanger({ columns, options, onTrain }: Props) {
  const { target } = options;
  const [split, setSplit] = useState<SplitSettings>(() => splitFor(columns, target, options));
  return (
    <Folded title="Change the split">
      <SplitFields {...{ columns, target, split }} onChange={setSplit} />
      <button type="button" onClick={() => onTrain(split)}>
        Train with this split
      </button>
    </Folded>
  );
}

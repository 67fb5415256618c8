import { useMemo, useState } from 'preact/hooks';
import type { Model, ModelColumn, Table } from 'sherwood-ml';
import type { Threshold } from '../model/threshold';
import { Choice, Field } from '../shared/Fields';
import { formatCell } from '../shared/features';
import { formatCount } from '../shared/format';
import { Part } from '../shared/Heading';
import { ErrorNotice } from '../shared/Notices';
import { attempt, useAnswer } from '../shared/useAnswer';
import { RowPrediction } from './RowPrediction';
import { cellOf, fetchRows, type PickedRow } from './rows';
import { Waterfall } from './Waterfall';

const MOST_FIELDS = 24;
const MOST_LISTED_CATEGORIES = 200;
const BLANK: PickedRow = { index: undefined, cells: {}, edited: false };

interface Props {
  model: Model;
  table: Table | undefined;
  /** The columns that the trees use, most important first. */
  names: readonly string[];
  threshold: Threshold | undefined;
  picked: PickedRow | undefined;
  onPick: (row: PickedRow) => void;
  onFollow: () => void;
}

/** A row to pick or edit, and why it gets its prediction. */
export function OneRow({ model, table, names, threshold, picked, onPick, onFollow }: Props) {
  const [index, setIndex] = useState(picked?.index ?? 0);
  const fetched = useAnswer(async () => {
    const [cells] = table ? await fetchRows(model, table, index) : [];
    return cells ? { index, cells, edited: false } : BLANK;
  }, [model, table, index]);

  // The last row stays in view until the next has come, so that nothing jumps.
  const [last] = useState({ row: BLANK });
  const isPicked = picked !== undefined && (picked.index ?? index) === index;
  last.row = isPicked ? picked : (fetched.value ?? last.row);
  const { row } = last;

  const explained = useMemo(() => attempt(() => model.explainRow(row.cells)), [model, row.cells]);
  const columns = useMemo(
    () =>
      names
        .slice(0, MOST_FIELDS)
        .flatMap((name) => model.columns.find((one) => one.name === name) ?? []),
    [model],
  );

  return (
    <Part
      title="One row, explained"
      note={`${table ? 'Pick a row, or change' : 'Type'} its values to see what would happen. An empty one is missing.`}
    >
      <div class="pair">
        <div class="stack">
          <div class="controls">
            {table && (
              <Field label={`Row, of ${formatCount(table.rows)}`}>
                {(ties) => (
                  <input
                    {...ties}
                    type="number"
                    min={1}
                    max={table.rows}
                    defaultValue={index + 1}
                    onInput={({ currentTarget: input }) => {
                      if (input.value && input.checkValidity()) setIndex(input.valueAsNumber - 1);
                    }}
                  />
                )}
              </Field>
            )}
            <button
              type="button"
              onClick={() => {
                onPick(row);
                onFollow();
              }}
            >
              Follow it in the trees
            </button>
          </div>
          <div class="fields cells" key={row.index}>
            {columns.map((column) => (
              <CellField
                key={column.name}
                column={column}
                cell={cellOf(row.cells, column.name)}
                onEdit={(text) =>
                  onPick({
                    ...row,
                    edited: true,
                    cells: { ...row.cells, [column.name]: text || null },
                  })
                }
              />
            ))}
          </div>
        </div>
        {fetched.failed || explained.failed ? (
          <div>
            <ErrorNotice
              title="Could not explain this row"
              error={fetched.error ?? explained.error}
            />
          </div>
        ) : (
          explained.value && (
            <div class="stack waterfall">
              <Waterfall model={model} explanation={explained.value} />
              <RowPrediction model={model} explanation={explained.value} threshold={threshold} />
            </div>
          )
        )}
      </div>
    </Part>
  );
}

interface CellProps {
  column: ModelColumn;
  cell: number | string | null;
  onEdit: (text: string) => void;
}

function CellField({ column: { name, type, categories }, cell, onEdit }: CellProps) {
  const text = cell === null ? '' : formatCell(cell);
  if (categories && categories.length <= MOST_LISTED_CATEGORIES) {
    const unseen = text && !categories.includes(text) ? [text] : [];
    return (
      <Choice
        label={name}
        value={text}
        options={[['', 'missing'], ...categories, ...unseen]}
        onChoose={onEdit}
      />
    );
  }
  return (
    <Field label={name}>
      {(ties) => (
        <input
          {...ties}
          type="text"
          placeholder={type === 'date' ? 'missing, or 2024-01-31' : 'missing'}
          value={text}
          onInput={(event) => onEdit(event.currentTarget.value)}
        />
      )}
    </Field>
  );
}

import { useMemo, useRef, useState } from 'preact/hooks';
import type { Model, ModelColumn, Table } from 'sherwood-ml';
import { Choice, Field } from '../../components/Fields';
import { ErrorNotice } from '../../components/Notices';
import { Section } from '../../components/Section';
import { attempt, useAsync } from '../../hooks/useAsync';
import { formatCell } from '../../shared/features';
import { formatCount } from '../../shared/format';
import { describeDirection } from '../../shared/outputs';
import { cellOf, nameRow, type PickedRow } from '../../shared/rows';
import { RowPrediction } from './RowPrediction';
import { fetchRows } from './rows';
import { Words } from './Words';

const MAX_FIELDS = 24;
const MAX_LISTED_CATEGORIES = 200;
const BLANK: PickedRow = { index: undefined, cells: {}, edited: false };

interface Props {
  model: Model;
  table: Table | undefined;
  /** The columns that the trees use, most important first. */
  names: readonly string[];
  output: number;
  picked: PickedRow | undefined;
  onPick: (row: PickedRow | undefined) => void;
  onFollow: () => void;
}

/** A row to pick or edit, and why it gets its prediction. */
export function OneRow(props: Props) {
  const { model, table, names, output, picked, onPick, onFollow } = props;
  const [typed, setTyped] = useState(String((picked?.index ?? 0) + 1));
  const index = Number(typed) - 1;
  const exists = !table || (Number.isInteger(index) && index >= 0 && index < table.rows);
  const fetched = useAsync(async () => {
    if (!table)
      return model.offset === undefined ? BLANK : { ...BLANK, cells: { [model.offset]: 0 } };
    const [cells] = exists ? await fetchRows(model, table, index) : [];
    return cells && { index, cells, edited: false };
  }, [model, table, typed]);

  // The last row stays in view, under its own name, until the next has come, so that nothing jumps.
  const last = useRef<PickedRow | undefined>(undefined);
  const isOwn = picked !== undefined && picked.index === undefined;
  const isPicked = isOwn || picked?.index === index;
  last.current = isPicked ? picked : (fetched.value ?? last.current);
  const row = exists ? last.current : undefined;

  const explained = useMemo(
    () => attempt(() => row && model.explainRow(row.cells, { output })),
    [model, row?.cells, output],
  );
  const columns = useMemo(() => editableColumns(model, names), [model]);
  const offsetNote =
    model.offset === undefined ? '' : ` “${model.offset}” is the offset, and needs a number.`;

  return (
    <Section
      title="One row, explained"
      note={`${table ? 'Pick a row, or change' : 'Type'} its values to see what would happen. An empty one is missing.${offsetNote}${describeDirection(model)}`}
    >
      <div class="pair">
        <div class="stack">
          <div class="controls">
            {table && (
              <Field label={`Row, of ${formatCount(table.rows)}`}>
                {(attributes) => (
                  <input
                    {...attributes}
                    type="number"
                    min={1}
                    max={table.rows}
                    value={isOwn ? '' : typed}
                    onInput={(event) => {
                      setTyped(event.currentTarget.value);
                      if (isOwn) onPick(undefined);
                    }}
                  />
                )}
              </Field>
            )}
            <button
              type="button"
              disabled={!row}
              onClick={() => {
                onPick(row && { ...row, output });
                onFollow();
              }}
            >
              Follow it in the trees
            </button>
            {row?.edited && (
              <button type="button" onClick={() => onPick(undefined)}>
                Undo the edits
              </button>
            )}
          </div>
          {!exists && (
            <p class="notice" role="status">
              Type a row’s number, from 1 to {formatCount(table.rows)}.
            </p>
          )}
          <div class="fields cells" key={row?.index}>
            {row &&
              columns.map((column) => (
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
          row &&
          explained.value && (
            <div class="stack waterfall">
              <sherwood-waterfall
                model={model}
                name={nameRow(row)}
                row={row.cells}
                output={output}
              />
              {explained.value.contributions.map(({ column, words = [] }) => (
                <Words
                  key={column}
                  title={`Words that count in this row’s ${column}`}
                  words={words}
                />
              ))}
              <RowPrediction model={model} cells={row.cells} explanation={explained.value} />
            </div>
          )
        )}
      </div>
    </Section>
  );
}

/** A formula's column follows from others, which are edited in its place. */
function editableColumns(
  { columns, inputs, offset }: Model,
  names: readonly string[],
): ModelColumn[] {
  // No tree uses the offset, but every row needs one.
  const shown = [...new Set([...(offset === undefined ? [] : [offset]), ...names])]
    .slice(0, MAX_FIELDS)
    .flatMap((name) => columns.find((it) => it.name === name) ?? []);
  const formulas = shown.flatMap(({ formula }) => formula?.toLowerCase() ?? []);
  const isOperand = (it: ModelColumn) =>
    !shown.includes(it) &&
    (!columns.includes(it) || formulas.some((text) => text.includes(it.name.toLowerCase())));
  // A formula knows only the labels that it names, so they make no list to choose from.
  const operands = inputs
    .filter(isOperand)
    .map((it) => (columns.includes(it) ? it : { ...it, categories: undefined }));
  return [...shown.filter((it) => !it.formula), ...(operands as ModelColumn[])];
}

interface CellProps {
  column: ModelColumn;
  cell: number | string | null;
  onEdit: (text: string) => void;
}

function CellField({ column, cell, onEdit }: CellProps) {
  const { name, type, categories, scores, decimal = '.' } = column;
  // An edit is read with the model's decimal mark, under which 1.235 may be thousands.
  const text = typeof cell === 'number' ? formatCell(cell).replace('.', decimal) : (cell ?? '');
  if (categories && !scores && categories.length <= MAX_LISTED_CATEGORIES) {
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
      {(attributes) => (
        <input
          {...attributes}
          type="text"
          placeholder={type === 'date' ? 'missing, or 2024-01-31' : 'missing'}
          value={text}
          onInput={(event) => onEdit(event.currentTarget.value)}
        />
      )}
    </Field>
  );
}

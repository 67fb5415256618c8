import { useState } from 'preact/hooks';
import type { Model, Table } from 'sherwood-ml';
import { Choice } from '../../components/Fields';
import type { ModelItem } from '../../workspace/items';
import { store } from '../../workspace/store';
import { defaultTarget } from '../table/defaultTarget';

const MAX_SHOWN = 60;

interface Props {
  item: ModelItem;
  model: Model;
  table: Pick<Table, 'columns' | 'rows'>;
}

/** Whether it is a model file whose columns have no names of their own. */
export function takesNames({ savedAs, columns }: ModelItem, model: Model): boolean {
  const isNameless = model.columns.every(({ name }, at) => name === `f${at}`);
  return savedAs === undefined && !model.params && (isNameless || columns !== undefined);
}

/** Gives a model's nameless columns the names of a table's, by position. */
export function ColumnMatcher({ item, model, table }: Props) {
  const names = table.columns.map(({ name }) => name);
  const count = model.columns.length;
  const [chosen, setChosen] = useState(() => {
    const target = names.length > count ? defaultTarget(table) : undefined;
    return names.filter((name) => name !== target).slice(0, count);
  });
  if (!takesNames(item, model) || chosen.length < count) return null;
  const hasRepeats = new Set(chosen).size < count;
  return (
    <form
      class="stack"
      onSubmit={(event) => {
        event.preventDefault();
        store.change(item, { columns: chosen });
      }}
    >
      <div class="fields">
        {chosen.slice(0, MAX_SHOWN).map((name, at) => (
          <Choice
            key={at}
            label={`The model’s column ${at + 1}`}
            value={name}
            options={names}
            onChoose={(next) => setChosen(chosen.with(at, next))}
          />
        ))}
      </div>
      <div class="controls centred">
        <button type="submit" disabled={hasRepeats}>
          Match the columns by position
        </button>
        <span role="status">{hasRepeats ? 'Each column can be chosen once.' : null}</span>
      </div>
    </form>
  );
}

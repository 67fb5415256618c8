import { useState } from 'preact/hooks';
import { Choice } from '../../components/Fields';
import { Heading } from '../../components/Heading';
import { ErrorNotice, Warnings } from '../../components/Notices';
import { plural } from '../../shared/format';
import type { ModelItem, TableItem } from '../../workspace/items';
import { store } from '../../workspace/store';
import { storedFields } from '../../workspace/storedFields';
import { useModel, useTable } from '../../workspace/useOpened';
import { Verdict } from '../quality/Verdict';
import { ModelTabs } from './ModelTabs';

/** A model from a file, or one whose table was removed. It needs no data, but can borrow some. */
export function StandaloneModelView({ item }: { item: ModelItem }) {
  const [tab, setTab] = useState('Trees');
  const fields = storedFields(item);
  const tableId = store.find(fields.text('table'))?.id ?? '';
  const tables = store.items.filter((other): other is TableItem => other.kind === 'table');
  const table = useTable(tables.find(({ id }) => id === tableId));
  const model = useModel(item).value;
  const facts = model
    ? `${plural(model.treeCount, 'tree')} on ${plural(model.columns.length, 'column')}, ${model.objective}`
    : '';

  return (
    <>
      <div class="panel">
        <Heading name={item.name} facts={facts} />
        {model && (item.run || model.assessment) ? (
          <Verdict
            name={item.name}
            aim={model}
            assessment={(item.run ?? model).assessment}
            warnings={(item.run ?? model).warnings}
          />
        ) : (
          <Warnings warnings={model?.warnings ?? []} />
        )}
        {tables.length > 0 ? (
          <div class="controls">
            <Choice
              label="Rows to explain it with"
              value={tableId}
              options={[['', 'None'], ...tables.map(({ id, name }) => [id, name] as const)]}
              onChoose={(id) => fields.set('table', id)}
            />
          </div>
        ) : (
          <small>Open a table with its columns too, to see the model through real rows.</small>
        )}
        {table.failed && <ErrorNotice title="Could not read the table" error={table.error} />}
      </div>
      <ModelTabs item={item} table={table.value} tab={tab} onTab={setTab} />
    </>
  );
}

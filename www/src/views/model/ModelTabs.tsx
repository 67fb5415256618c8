import type { ComponentChildren } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import type { Model, Table } from 'sherwood-ml';
import { ErrorNotice, Waiting } from '../../components/Notices';
import { Tabs, type Views } from '../../components/Tabs';
import { useAsync } from '../../hooks/useAsync';
import { ordersRows } from '../../shared/aim';
import { nameRow, type PickedRow } from '../../shared/rows';
import { withStoredThreshold } from '../../shared/threshold';
import { withTypedTimes } from '../../shared/times';
import { engine } from '../../workspace/engine';
import type { ModelItem } from '../../workspace/items';
import { useModel } from '../../workspace/useOpened';
import { hasRowErrors } from '../errors/analysis';
import { ErrorsView } from '../errors/ErrorsView';
import { QualityView } from '../quality/QualityView';
import { aimOf } from '../train/question';
import { UseView } from '../use/UseView';
import { useScoring } from '../use/useScoring';
import { fetchRows } from '../why/rows';
import { WhyView } from '../why/WhyView';
import { ColumnMatcher } from './ColumnMatcher';
import { describeMissingColumns } from './missingColumns';

interface Props {
  item: ModelItem | undefined;
  /** Rows to look at the model through. */
  table: Table | undefined;
  /** The tabs that come before the model's own. */
  first?: Views;
  tab: string;
  onTab: (name: string) => void;
}

export function ModelTabs({ item, table: offered, first, tab, onTab }: Props) {
  const opened = useModel(item);
  const columnsProblem = useMemo(
    () => opened.value && offered && describeMissingColumns(opened.value, offered),
    [opened.value, offered],
  );
  const table = columnsProblem ? undefined : offered;
  const scoring = useScoring(item);
  const workspace = useAsync(() => engine, []).value;

  // A row's number belongs to one table, while a row that was only typed suits any.
  const pairing = useMemo(() => ({}), [item?.id, table]);
  const [row, setRow] = useState<{
    picked: PickedRow | undefined;
    pairing: object;
    id: string | undefined;
  }>();
  const isTyped = row?.id === item?.id && row?.picked?.index === undefined;
  const picked = row?.pairing === pairing || isTyped ? row?.picked : undefined;
  const pick = (next: PickedRow | undefined) => setRow({ picked: next, pairing, id: item?.id });

  const withModel = (view: (model: Model, item: ModelItem) => ComponentChildren) =>
    item &&
    (opened.value ? (
      view(opened.value, item)
    ) : (
      <Waiting answer={opened} doing="Loading the model" />
    ));
  // Only the tab in view needs the copy, which a slider would otherwise make at every step.
  const decided = (model: Model) =>
    ['Errors', 'Why', 'Use'].includes(tab)
      ? withTypedTimes(withStoredThreshold(model, item?.threshold), item?.fields?.times ?? '')
      : model;

  async function explain(model: Model, rows: Table, index: number, output?: number) {
    const [cells = {}] = await fetchRows(model, rows, index);
    pick({ index, cells, edited: false, ...(output !== undefined && { output }) });
    onTab('Why');
  }

  const assessment = (item?.run ?? opened.value)?.assessment;

  const views: Views = {
    ...first,
    Quality:
      assessment &&
      withModel((model, shown) => (
        <QualityView key={shown.id} model={model} item={shown} assessment={assessment} />
      )),
    Errors:
      table &&
      withModel((model, shown) => (
        <ErrorsView
          key={pairing}
          model={decided(model)}
          item={shown}
          table={table}
          onExplain={(index, output) => explain(model, table, index, output)}
        />
      )),
    Trees: withModel((model, { id }) => (
      <sherwood-tree
        key={id}
        {...{ model, table, workspace }}
        row={picked?.cells}
        name={picked && nameRow(picked)}
        output={picked?.output}
        onchange={({ currentTarget }) => currentTarget.row || pick(undefined)}
      />
    )),
    Why: withModel((model) => (
      <WhyView
        key={pairing}
        model={decided(model)}
        table={table}
        picked={picked}
        onPick={pick}
        onFollow={() => onTab('Trees')}
      />
    )),
    Use: withModel((model, shown) => (
      <UseView key={shown.id} model={decided(model)} item={shown} table={table} scoring={scoring} />
    )),
  };
  const lacksErrors = opened.value
    ? !hasRowErrors(opened.value)
    : item?.run && ordersRows(aimOf(item.run.options));
  const apt = Object.entries(views).filter(([name]) => name !== 'Errors' || !lacksErrors);
  // A model file gets no disabled tabs, since training will never fill them.
  const shown = Object.fromEntries(apt.filter(([, view]) => first || view));
  return (
    <>
      {columnsProblem && (
        <ErrorNotice title="These rows cannot explain the model" error={columnsProblem}>
          {item && opened.value && offered && (
            <ColumnMatcher item={item} model={opened.value} table={offered} />
          )}
        </ErrorNotice>
      )}
      <Tabs views={shown} chosen={tab} onChoose={onTab} />
    </>
  );
}

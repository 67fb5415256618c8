import type { ComponentChildren } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import type { Model, Table } from 'sherwood-ml';
import { ErrorNotice, Waiting } from '../../components/Notices';
import { Tabs, type Views } from '../../components/Tabs';
import type { PickedRow } from '../../shared/rows';
import type { ModelItem } from '../../workspace/items';
import { useModel } from '../../workspace/useOpened';
import { QualityView } from '../quality/QualityView';
import { TreePanel } from '../tree/TreePanel';
import { UseView } from '../use/UseView';
import { useScoring } from '../use/useScoring';
import { WhyView } from '../why/WhyView';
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
  const scoring = useScoring(item?.id);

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
  const assessment = (item?.run ?? opened.value)?.assessment;

  const views: Views = {
    ...first,
    Quality:
      assessment &&
      withModel((model, shown) => (
        <QualityView key={shown.id} model={model} item={shown} assessment={assessment} />
      )),
    Trees: withModel((model, { id }) => (
      <TreePanel
        key={id}
        model={model}
        table={table}
        row={picked}
        onForget={() => pick(undefined)}
      />
    )),
    Why: withModel((model, { threshold }) => (
      <WhyView
        key={pairing}
        model={model}
        table={table}
        threshold={threshold}
        picked={picked}
        onPick={pick}
        onFollow={() => onTab('Trees')}
      />
    )),
    Use: withModel((model, shown) => (
      <UseView key={shown.id} model={model} item={shown} scoring={scoring} />
    )),
  };
  // A model file without scores gets no Quality tab, not even a disabled one.
  const { Quality: _, ...withoutQuality } = views;
  return (
    <>
      {columnsProblem && (
        <ErrorNotice title="These rows cannot explain the model" error={columnsProblem} />
      )}
      <Tabs views={first || assessment ? views : withoutQuality} chosen={tab} onChoose={onTab} />
    </>
  );
}

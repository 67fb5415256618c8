import type { ComponentChildren } from 'preact';
import { useState } from 'preact/hooks';
import type { Model, Table } from 'sherwood-ml';
import { QualityView } from '../quality/QualityView';
import { Waiting } from '../shared/Notices';
import { Tabs, type Views } from '../shared/Tabs';
import { TreePanel } from '../tree/TreePanel';
import { UseView } from '../use/UseView';
import type { PickedRow } from '../why/rows';
import { WhyView } from '../why/WhyView';
import type { ModelItem } from '../workspace/items';
import { useModel } from '../workspace/useOpened';

interface Props {
  item: ModelItem | undefined;
  /** Rows to look at the model through. */
  table: Table | undefined;
  /** The tabs that come before the model's own. */
  first?: Views;
  tab: string;
  onTab: (name: string) => void;
}

export function ModelTabs({ item, table, first, tab, onTab }: Props) {
  const opened = useModel(item);
  const [row, setRow] = useState<PickedRow & { modelId: string | undefined }>();
  const picked = row?.modelId === item?.id ? row : undefined;
  const pick = (next: PickedRow | undefined) => setRow(next && { ...next, modelId: item?.id });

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
    Why: withModel((model, { id, threshold }) => (
      <WhyView
        key={id}
        model={model}
        table={table}
        threshold={threshold}
        picked={picked}
        onPick={pick}
        onFollow={() => onTab('Trees')}
      />
    )),
    Use: withModel((model, shown) => <UseView key={shown.id} model={model} item={shown} />),
  };
  // A model file that holds no scores never will.
  const { Quality: _, ...withoutQuality } = views;
  return (
    <Tabs views={first || assessment ? views : withoutQuality} chosen={tab} onChoose={onTab} />
  );
}

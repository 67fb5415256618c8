import { useState } from 'preact/hooks';
import { Policy, type Table } from 'sherwood-ml';
import { DownloadButton } from '../../components/DownloadButton';
import { FileButton } from '../../components/FileButton';
import { Section } from '../../components/Section';
import { stemOf } from '../../shared/format';
import { engine } from '../../workspace/engine';
import type { PolicyItem } from '../../workspace/items';
import { readTable } from '../../workspace/readings';
import { store } from '../../workspace/store';

/** The rows that a table's policy gives another action than the baseline. */
export function WhomToTreat({ item: { file, finding, sourceId } }: { item: PolicyItem }) {
  const [other, setOther] = useState<File>();
  const source = store.find(sourceId);
  const baseline = finding.experiment?.baseline;
  if (!finding.request.table || baseline === undefined) return null;

  async function list(table: Table): Promise<Blob> {
    const [ws, policy] = await Promise.all([engine, Policy.load(file)]);
    const actions = await ws.assign(policy, table).finally(() => policy.dispose());
    const rows = actions.flatMap((action, row) => (action === baseline ? [] : row));
    return ws.toCsv(table, { rows, append: { recommended_action: actions } });
  }

  async function listFrom(rows: File): Promise<Blob> {
    const { shape, ...read } = source?.kind === 'table' ? source.read : {};
    // New rows have no outcome yet, so they get only the formulas that the policy may need.
    const kept = finding.request.table?.keep ?? [];
    const add = shape?.add?.slice(0, shape.add.findLastIndex(([name]) => kept.includes(name)) + 1);
    const table = await readTable(rows, { ...read, shape: add?.length ? { add } : undefined }, {});
    return list(table).finally(() => table.dispose());
  }

  return (
    <Section
      title="Whom to treat"
      note={`The rows that the policy gives another action than “${baseline}”, with that action in the last column.`}
    >
      <div class="controls">
        {source && (
          <DownloadButton
            fileName={`${stemOf(source.name)}-to-treat.csv`}
            content={() => list(store.opened(source.id) as Table)}
          >
            Download the list
          </DownloadButton>
        )}
        <FileButton onFile={setOther}>Choose from another file</FileButton>
        {other && (
          <DownloadButton
            key={other}
            fileName={`${stemOf(other.name)}-to-treat.csv`}
            content={() => listFrom(other)}
          >
            Download the list for {other.name}
          </DownloadButton>
        )}
      </div>
    </Section>
  );
}

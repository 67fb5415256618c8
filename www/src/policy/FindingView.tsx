import { useState } from 'preact/hooks';
import { DownloadButton } from '../shared/DownloadButton';
import { plural } from '../shared/format';
import { Heading, Part } from '../shared/Heading';
import { Snippet } from '../shared/Snippet';
import { Tabs, type Views } from '../shared/Tabs';
import type { PolicyItem } from '../workspace/items';
import { Diagnostics } from './Diagnostics';
import { Intervals } from './Intervals';
import { PolicyTree } from './PolicyTree';
import { PolicyVerdict } from './PolicyVerdict';

interface Props {
  item: PolicyItem | undefined;
  first?: Views;
  tab: string;
  onTab: (name: string) => void;
}

export function FindingTabs({ item, first, tab, onTab }: Props) {
  const views: Views = {
    ...first,
    Policy: item && (
      <>
        <PolicyTree finding={item.finding} />
        <Intervals finding={item.finding} />
      </>
    ),
    Diagnostics: item && <Diagnostics finding={item.finding} />,
    Use: item && <Exports item={item} />,
  };
  return <Tabs views={views} chosen={tab} onChoose={onTab} />;
}

/** A policy whose data was removed. */
export function LonePolicyView({ item }: { item: PolicyItem }) {
  const [tab, setTab] = useState('Policy');
  return (
    <>
      <div class="panel">
        <Heading name={item.name} facts={`fitted on ${plural(item.finding.fitRows, 'row')}`} />
        <PolicyVerdict item={item} />
      </div>
      <FindingTabs item={item} tab={tab} onTab={setTab} />
    </>
  );
}

function Exports({ item: { file, finding } }: { item: PolicyItem }) {
  const { tree, recommended } = finding;
  return (
    <div class="pair">
      <Part
        title="Take the policy"
        note={`The ${recommended === 'tree' ? 'tree' : 'boosted policy'}, which the verdict is on. Policy.load in sherwood-ml reads it.`}
      >
        <div class="controls">
          <DownloadButton fileName={file.name} content={() => file}>
            Download policy
          </DownloadButton>
        </div>
      </Part>
      {tree && (
        <>
          <Snippet
            title="Rules"
            note="The tree, in words."
            fileName="policy.txt"
            code={tree.rules}
          />
          <Snippet
            title="JavaScript"
            note="The tree, as a function that needs no library."
            fileName="policy.js"
            code={tree.javaScript}
          />
          <Snippet
            title="SQL"
            note="The tree, as an expression to select."
            fileName="policy.sql"
            code={tree.sql}
          />
        </>
      )}
    </div>
  );
}

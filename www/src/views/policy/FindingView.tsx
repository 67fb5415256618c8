import { useState } from 'preact/hooks';
import { DownloadButton } from '../../components/DownloadButton';
import { Heading } from '../../components/Heading';
import { Section } from '../../components/Section';
import { Snippet } from '../../components/Snippet';
import { Tabs, type Views } from '../../components/Tabs';
import { plural } from '../../shared/format';
import { newId, type PolicyItem } from '../../workspace/items';
import type { Finding } from '../../workspace/notes';
import { store } from '../../workspace/store';
import { Diagnostics } from './Diagnostics';
import { ExperimentResult } from './ExperimentResult';
import { formatterOf } from './finding';
import { Intervals } from './Intervals';
import { PolicyTree } from './PolicyTree';
import { PolicyVerdict } from './PolicyVerdict';
import { WhomToTreat } from './WhomToTreat';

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
        <WhomToTreat item={item} />
        <Intervals finding={item.finding} />
      </>
    ),
    Diagnostics: item && <Diagnostics finding={item.finding} />,
    Use: item && <Exports item={item} />,
  };
  return <Tabs views={views} chosen={tab} onChoose={onTab} />;
}

/** A policy whose data was removed. */
export function StandalonePolicyView({ item }: { item: PolicyItem }) {
  const [tab, setTab] = useState('Policy');
  return (
    <>
      <div class="panel">
        <Heading name={item.name} facts={`fitted on ${plural(item.finding.fitRows, 'row')}`} />
        <ExperimentResult finding={item.finding} />
        <PolicyVerdict item={item} />
      </div>
      <FindingTabs item={item} tab={tab} onTab={setTab} />
    </>
  );
}

function Exports({ item: { file, finding } }: { item: PolicyItem }) {
  const { tree, recommended } = finding;
  const isTree = recommended === 'tree';
  const [stem, what] = isTree ? ['policy', 'The tree'] : ['simpler-tree', 'The simpler tree'];
  const snippets = tree && (
    <>
      <Snippet
        title="Rules"
        note={`${what}, in words.`}
        fileName={`${stem}.txt`}
        code={tree.rules}
      />
      <Snippet
        title="JavaScript"
        note={`${what}, as a function that needs no library.`}
        fileName={`${stem}.js`}
        code={tree.javaScript}
      />
      <Snippet
        title="SQL"
        note={`${what}, as an expression to select.`}
        fileName={`${stem}.sql`}
        code={tree.sql}
      />
    </>
  );
  return (
    <div class="pair">
      <Section
        title="Take the policy"
        note={`The ${isTree ? 'tree' : 'boosted policy'}, which the verdict is on. Policy.load in sherwood-ml reads it.`}
      >
        <div class="controls">
          <DownloadButton fileName={file.name} content={() => file}>
            Download policy
          </DownloadButton>
        </div>
      </Section>
      {finding.experiment && <GainModel text={finding.experiment.model} />}
      {isTree
        ? snippets
        : snippets && (
            <div class="whole stack">
              <p class="notice">{describeSimpler(finding)}</p>
              <details>
                <summary>Export the simpler tree instead</summary>
                <div class="pair">{snippets}</div>
              </details>
            </div>
          )}
    </div>
  );
}

function GainModel({ text }: { text: string }) {
  function open() {
    const id = newId();
    store.add({ kind: 'model', id, name: 'gain.json', file: new File([text], 'gain.json') });
    location.hash = id;
  }
  return (
    <Section
      title="Take each row’s gain"
      note="A model like any other, which predicts what each action gains over the baseline."
    >
      <div class="controls">
        <button type="button" onClick={open}>
          Open the model of gains
        </button>
      </div>
    </Section>
  );
}

function describeSimpler(finding: Finding): string {
  const { tree, boosted, baseline } = finding.values;
  const [theirs, ours, today] = [tree, boosted, baseline].map(
    (evaluation) => evaluation?.supported && formatterOf(finding)(evaluation.dr.value),
  );
  const figures =
    theirs && ours && today
      ? ` It brings an average of ${theirs}, against ${ours} for the boosted policy and ${today} today.`
      : '';
  return `A boosted policy cannot be written as rules, JavaScript or SQL. The simpler tree can, but the verdict is not on it.${figures}`;
}

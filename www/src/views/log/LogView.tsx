import { DownloadButton } from '../../components/DownloadButton';
import { Heading } from '../../components/Heading';
import { ModeSwitch } from '../../components/ModeSwitch';
import { formatBytes, stemOf } from '../../shared/format';
import type { Item, LogItem } from '../../workspace/items';
import { store } from '../../workspace/store';
import { useMode } from '../../workspace/useMode';
import { LogDesignForm } from '../policy/LogDesignForm';
import { asksAboutOutcomes, OutcomeQuestion } from '../policy/OutcomeQuestion';
import { SearchView } from '../policy/SearchView';
import { useSearch } from '../policy/useSearch';
import { AuditPanel } from './AuditPanel';
import { LearnForm } from './LearnForm';
import { LearnOutcome } from './LearnOutcome';
import { useLearning } from './useLearning';
import { WeightsPanel } from './WeightsPanel';

const FORMAT_NAMES: Record<LogItem['format'], string> = {
  text: "a log in Vowpal Wabbit's text format",
  json: "a log in Vowpal Wabbit's JSON format",
  dsjson: 'a DSJSON log of decisions',
  cache: "Sherwood's cache of a parsed log",
};

/** Everything that follows from a log: a learner with its weights and an audit, or a policy. */
export function LogView({ item, picked }: { item: LogItem; picked: Item }) {
  const [mode, setMode] = useMode(item, picked, 'learn');
  const search = useSearch(item, picked);
  const { state, request, progress, learn, cancel } = useLearning(item);
  const run = state.status === 'done' ? state.result : undefined;
  const error = state.status === 'failed' ? state.error : undefined;
  const stem = stemOf(item.file.name);
  const heading = (
    <Heading
      name={item.name}
      facts={`${formatBytes(item.file.size)}, ${FORMAT_NAMES[item.format]}`}
    >
      <ModeSwitch learn="Learn online" mode={mode} onMode={setMode} />
    </Heading>
  );

  if (mode === 'decide') {
    return (
      <SearchView search={search} heading={heading}>
        <LogDesignForm item={item} search={search} />
      </SearchView>
    );
  }
  return (
    <>
      <div class="panel">
        {heading}
        <div class="pair">
          <div class="stack">
            <LearnForm
              request={request}
              used={run?.learner.options}
              running={state.status === 'running'}
              onLearn={learn}
              onCancel={cancel}
            />
            {run && (
              <div class="controls download">
                <DownloadButton fileName={`${stem}.sherwood`} content={() => run.learner.save()}>
                  Download for Sherwood
                </DownloadButton>
                <DownloadButton fileName={`${stem}.model`} content={() => run.learner.save('vw')}>
                  Download for Vowpal Wabbit
                </DownloadButton>
              </div>
            )}
          </div>
          <div class="stack">
            <OutcomeQuestion
              value={item.missingOutcome}
              error={error}
              onChoose={(missingOutcome) => store.change(item, { missingOutcome })}
            />
            {!asksAboutOutcomes(error) && (
              <LearnOutcome
                options={request.options}
                state={state}
                progress={progress}
                onSkipBad={request.skipBad ? undefined : () => learn({ ...request, skipBad: true })}
              />
            )}
          </div>
        </div>
      </div>
      {run && (
        <div class="pair panels">
          <WeightsPanel learner={run.learner} />
          <AuditPanel learner={run.learner} event={run.sample} />
        </div>
      )}
    </>
  );
}

import { Choice } from '../../components/Fields';
import { Heading } from '../../components/Heading';
import { ModeSwitch } from '../../components/ModeSwitch';
import { Waiting } from '../../components/Notices';
import { formatBytes, stemOf } from '../../shared/format';
import type { Item, LogItem } from '../../workspace/items';
import { store } from '../../workspace/store';
import { useMode } from '../../workspace/useMode';
import { useLearner } from '../../workspace/useOpened';
import { LogDesignForm } from '../policy/LogDesignForm';
import { asksAboutOutcomes, OutcomeQuestion } from '../policy/OutcomeQuestion';
import { SearchView } from '../policy/SearchView';
import { useSearch } from '../policy/useSearch';
import { LearnerDownloads, LearnerPanels } from './LearnerPanels';
import { LearnForm } from './LearnForm';
import { LearnOutcome } from './LearnOutcome';
import { useLearning } from './useLearning';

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
  const { state, request, progress, all, current, choose, learn, cancel, clear } = useLearning(
    item,
    picked,
  );
  const opened = useLearner(current);
  const isSettled = state.status === 'idle' || state.status === 'done';
  const learned =
    isSettled && current?.run && opened.value
      ? { run: current.run, learner: opened.value }
      : undefined;
  const error = state.status === 'failed' ? state.error : undefined;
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
              used={learned?.learner.options}
              running={state.status === 'running'}
              onLearn={learn}
              onCancel={cancel}
            />
            {all.length > Number(isSettled) && current && (
              <Choice
                label="Learner to show"
                value={isSettled ? current.id : ''}
                {...(!isSettled && { prompt: 'An earlier one' })}
                options={all.map(({ id, name, run }) => [
                  id,
                  `${name}: ${run?.options || 'automatic'}`,
                ])}
                onChoose={(id) => {
                  clear();
                  choose(id);
                }}
              />
            )}
            {learned && (
              <LearnerDownloads learner={learned.learner} stem={stemOf(item.file.name)} />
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
                learned={learned}
                state={state}
                progress={progress}
                onSkipBad={request.skipBad ? undefined : () => learn({ ...request, skipBad: true })}
              />
            )}
          </div>
        </div>
      </div>
      {opened.failed && <Waiting answer={opened} doing="Loading the learner" />}
      {learned && current && <LearnerPanels learner={learned.learner} item={current} />}
    </>
  );
}

import { DownloadButton } from '../../components/DownloadButton';
import { Heading } from '../../components/Heading';
import { Waiting } from '../../components/Notices';
import { stemOf } from '../../shared/format';
import type { LearnerItem } from '../../workspace/items';
import { useLearner } from '../../workspace/useOpened';
import { AuditPanel } from './AuditPanel';
import { LossCurve } from './LossCurve';
import { RunVerdict } from './RunVerdict';
import type { Learner } from './useLearning';
import { WeightsPanel } from './WeightsPanel';

export function LearnerDownloads({ learner, stem }: { learner: Learner; stem: string }) {
  return (
    <div class="controls download">
      <DownloadButton fileName={`${stem}.sherwood`} content={() => learner.save()}>
        Download for Sherwood
      </DownloadButton>
      <DownloadButton fileName={`${stem}.model`} content={() => learner.save('vw')}>
        Download for Vowpal Wabbit
      </DownloadButton>
    </div>
  );
}

export function LearnerPanels({ learner, item: { run } }: { learner: Learner; item: LearnerItem }) {
  return (
    <div class="pair panels">
      <WeightsPanel learner={learner} />
      {run && <AuditPanel learner={learner} event={run.sample} />}
    </div>
  );
}

/** A learner from a file, or one whose log was removed. */
export function StandaloneLearnerView({ item }: { item: LearnerItem }) {
  const opened = useLearner(item);
  const [learner, { run }] = [opened.value, item];
  if (!learner) return <Waiting answer={opened} doing={`Loading ${item.name}`} />;
  return (
    <>
      <div class="panel">
        <Heading
          name={item.name}
          facts={learner.kind === 'bandit' ? 'a contextual bandit' : 'a linear model'}
        />
        <p class="muted">
          Its options: <code>{learner.options}</code>
        </p>
        {run && <LossCurve progress={run.progress} />}
        {run && <RunVerdict run={run} learner={learner} />}
        <LearnerDownloads learner={learner} stem={stemOf(item.name)} />
      </div>
      <LearnerPanels learner={learner} item={item} />
    </>
  );
}

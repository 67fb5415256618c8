import type { Model } from 'sherwood-ml';
import { Section } from '../../components/Section';
import { Importance } from '../../elements/Importance';
import { type Branch, splitsWithin, toBranches } from '../../elements/tree/branches';
import { Drawing } from '../../elements/tree/Drawing';
import { layOut } from '../../elements/tree/layout';
import { boundsOf } from '../../elements/tree/picture';
import { nameEvent, nameQuery, ordersRows } from '../../shared/aim';
import { formatCount, formatDay, formatNumber, plural } from '../../shared/format';
import {
  describeDirection,
  describeMargin,
  givesProbabilities,
  targetOf,
} from '../../shared/outputs';
import { plainly } from '../../shared/plainly';
import { describeThreshold } from '../../shared/threshold';
import { storedFields } from '../../workspace/storedFields';
import { hasRowErrors } from '../errors/analysis';
import { Segments } from '../errors/ErrorsView';
import { WorstRows } from '../errors/WorstRows';
import { Confusion } from '../quality/Confusion';
import { readGoal } from '../quality/goal';
import { LiftPlots, Outcome } from '../quality/Outcome';
import { placeOf, sliderPoints } from '../quality/operatingPoints';
import { Scores } from '../quality/QualityView';
import { hasVerdict } from '../quality/scores';
import { Verdict } from '../quality/Verdict';
import { DataSection } from './DataSection';
import { MAX_NAMED_LABELS, type ReportData } from './reportData';

const TREE_LEVELS = 3;

export function titleOf(model: Model): string {
  if (model.task === 'ranking') return `What puts the rows of each ${nameQuery(model)} in order`;
  if (model.task === 'survival') return `What predicts how long until ${nameEvent(model)}`;
  return `What predicts ${targetOf(model)}`;
}

export function Report(data: ReportData) {
  const { model, item, errors, worst } = data;
  const { assessment, warnings } = item.run ?? model;
  const leaks = warnings.filter(({ code }) => code === 'target-leak');
  return (
    <main class="report">
      <header>
        <h1>{titleOf(model)}</h1>
        <p class="muted">
          A model of {plural(model.treeCount, 'tree')}. Report made with Sherwood on{' '}
          {formatDay(Date.now())}.
        </p>
      </header>
      <h2>The result</h2>
      {assessment ? (
        <>
          <Verdict name={item.name} aim={model} assessment={assessment} warnings={leaks} />
          <Scores model={model} assessment={assessment} />
          <Decision {...data} />
        </>
      ) : (
        <p class="notice">
          The model has no scores on held-out rows, so this report cannot say how good it is.
        </p>
      )}
      <h2>How it comes about</h2>
      <DataSection {...data} />
      {hasVerdict(assessment) && (
        <Section title="The split">
          <p>
            {assessment.split.reason} So the scores are {assessment.description}.
          </p>
        </Section>
      )}
      <Section
        title="What matters most"
        note="This shows what the trees lean on, and not what causes what."
      >
        <Importance importance={model.importance()} />
      </Section>
      {model.treeCount > 0 && <FirstTree model={model} hasRows={worst !== undefined} />}
      <h2>What to be careful of</h2>
      {errors ? (
        <Segments positive={model.positive} analysis={errors} />
      ) : (
        <p>Where the model fails is not shown, since {whyNoErrors(model)}.</p>
      )}
      {errors && worst && (
        <Section title="The worst rows">
          <WorstRows worst={errors.worst} {...worst} />
        </Section>
      )}
      <Section title="Limits">
        <ul class="limits">
          {limitsOf(data).map((limit) => (
            <li key={limit}>{limit}</li>
          ))}
        </ul>
      </Section>
    </main>
  );
}

function whyNoErrors(model: Model): string {
  if (ordersRows(model))
    return 'it is judged by the order of rows, and no row has an error of its own';
  if (model.targets ?? !hasRowErrors(model)) return 'that differs from target to target';
  return 'no rows with true values were at hand that it had not learned from';
}

function Decision({ model, item }: ReportData) {
  const assessment = (item.run ?? model).assessment;
  const { threshold, positive, classes = [] } = model;
  const label = threshold?.label ?? positive;
  const { curves: all = [], confusion, rows = 0 } = assessment ?? {};
  const curves = all.find(({ classIndex }) => classes[classIndex] === label);
  if (!confusion) return null;
  if (!curves || label === undefined || !givesProbabilities(model)) {
    return (
      <Section title="What is mistaken for what" note="Each row gets its likeliest class.">
        <Confusion label="Confusion matrix" classes={classes.map(String)} counts={confusion} />
      </Section>
    );
  }
  const goal = readGoal(storedFields(item), rows);
  const choice = model.chooseThreshold({ ...goal.options, label, assessment: { curves: all } });
  const points = sliderPoints(choice, curves, confusion);
  const point = points[placeOf(points, threshold)];
  const { missCost, falseAlarmCost = 0, share } = goal.options ?? {};
  const stakes = [
    missCost !== undefined &&
      `A miss costs ${formatNumber(missCost)}, and a false alarm ${formatNumber(falseAlarmCost)}.`,
    share !== undefined &&
      `At most ${formatCount(share * goal.rows)} of ${plural(goal.rows, 'row')} can be handled.`,
  ];
  if (!point) return null;
  const shown = { name: String(label), curves, choice, goal, point };
  return (
    <Section title="The decision" note={stakes.filter(Boolean).join(' ')}>
      <p>{describeThreshold(threshold)}</p>
      <Outcome {...shown} />
      <LiftPlots {...shown} />
    </Section>
  );
}

/** Counts the labels that may name people, in place of listing them. */
function withoutNames(branch: Branch): void {
  const { condition } = branch;
  if (condition?.kind === 'category') {
    const { these, others } = condition;
    if (these.length + others.length > MAX_NAMED_LABELS) {
      const counted = these.length > 0 ? [plural(these.length, 'label')] : [];
      const rest = these.length > 0 ? ['the rest'] : [plural(others.length, 'label')];
      Object.assign(condition, { these: counted, others: rest });
    }
  }
  branch.children.forEach(withoutNames);
}

function FirstTree({ model, hasRows }: { model: Model; hasRows: boolean }) {
  const tree = model.tree(0);
  const root = toBranches(tree, model.columns);
  if (!hasRows) withoutNames(root);
  const open = new Set(splitsWithin(root, TREE_LEVELS));
  const scene = {
    layout: layOut(root, open, false),
    open,
    highlighted: [],
    hasHistograms: false,
    stats: undefined,
  };
  const box = boundsOf(scene);
  const shares =
    root.node.rows === undefined ? 'XGBoost’s weight of the training rows' : 'the training rows';
  return (
    <Section
      title="The first tree"
      note={`Its top ${TREE_LEVELS} levels, from left to right. Each card has its share of ${shares}, and what the tree adds to ${describeMargin(model, tree.output)}: orange raises it and blue lowers it.${describeDirection(model)} The other trees correct this one.`}
    >
      <svg
        class="drawing"
        viewBox={Object.values(box).join(' ')}
        style={{ maxWidth: `${box.width}px` }}
        role="img"
        aria-label="The top of the first tree"
      >
        <Drawing {...scene} />
      </svg>
    </Section>
  );
}

/** Warnings of these kinds quote cells. */
const QUOTING = [
  'rounded-numbers',
  'shifted-numbers',
  'stray-words',
  'mixed-column',
  'similar-labels',
];

function limitsOf({ model, item, worst }: ReportData): string[] {
  const { assessment, warnings } = item.run ?? model;
  const filter = item.run?.read.shape?.filter;
  const shown = warnings.filter(
    ({ code }) => code !== 'target-leak' && (worst || !QUOTING.includes(code)),
  );
  return [
    ...shown.map((it) => it.advice?.finding ?? plainly(it)),
    hasVerdict(assessment) &&
      `The scores are ${assessment.description}, and hold only for rows like those. Each interval holds the true score about 19 times in 20.`,
    filter &&
      `The model learned only from rows where ${filter}. It gives other rows a prediction too, which was never tested.`,
    model.threshold &&
      'The threshold was judged on the same held-out rows that it was chosen on, so new rows may gain a little less.',
    model.task === 'survival' &&
      'It takes a row whose event has not come to be like others that lasted as long. If rows left the data because their event was near, it is too hopeful.',
    model.task === 'ranking' && 'A score only orders the rows of one query.',
    'The model finds what goes together. It does not show what would happen if a column were changed on purpose.',
    'It follows no trend beyond the range of its data, and grows stale as the rows change. Scoring a file in Sherwood checks for that.',
  ].flatMap((it) => it || []);
}

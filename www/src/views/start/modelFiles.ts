import { readHead } from '../../shared/readHead';

const START_LENGTH = 64;
/** How XGBoost's JSON and its UBJSON begin. */
const TREES_START = /^\s*\{\s*"learner"\s*:\s*\{|^\{[iUIlL].{1,8}learner\{/s;

/** Files that the page writes for use elsewhere, and would otherwise take for tables or logs. */
const OTHER_MODELS: readonly (readonly [start: RegExp, words: string])[] = [
  [
    /^SHWDLRN/,
    'It is a saved learner, for Bandit.load or LinearModel.load in sherwood-ml. To see it here, open the log that it learned from.',
  ],
  [
    /^.\0{3}\d+\.\d+\.\d+\0/s,
    'It is a Vowpal Wabbit model, for vw -i, or Bandit.load or LinearModel.load in sherwood-ml. To see it here, open the log that it learned from.',
  ],
  [
    /^SHWDPOL/,
    'It is a saved policy, for Policy.load in sherwood-ml. To see it here, import a workspace that holds it.',
  ],
];

/** Whether a file starts as a model of trees does. It refuses the other kinds of model by name. */
export async function isTreeModel(file: Blob): Promise<boolean> {
  const start = new TextDecoder().decode((await readHead(file)).subarray(0, START_LENGTH));
  const other = OTHER_MODELS.find(([pattern]) => pattern.test(start));
  if (other) throw new Error(other[1]);
  return TREES_START.test(start);
}

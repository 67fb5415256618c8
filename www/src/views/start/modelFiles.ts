import { readHead } from '../../shared/readHead';

const START_LENGTH = 256;
/** How XGBoost's JSON and UBJSON begin, and LightGBM's text and JSON. */
const TREES =
  /^\s*\{\s*"learner"\s*:\s*\{|^\{[iUIlL].{1,8}learner\{|^tree\r?\nversion=|^\s*\{[^{]*"num_tree_per_iteration"/s;
/** Our own file, and Vowpal Wabbit's. */
const LEARNER = /^SHWDLRN|^.\0{3}\d+\.\d+\.\d+\0/s;

/** The kind of model that a file starts as, if any. It would otherwise pass for a table or a log. */
export async function modelKindOf(file: Blob): Promise<'model' | 'learner' | undefined> {
  const start = new TextDecoder().decode((await readHead(file)).subarray(0, START_LENGTH));
  if (start.startsWith('SHWDPOL')) {
    throw new Error(
      'It is a saved policy, for Policy.load in sherwood-ml. To see it here, import a workspace that holds it.',
    );
  }
  return TREES.test(start) ? 'model' : LEARNER.test(start) ? 'learner' : undefined;
}

/** What goes into each wasm module, and which of its code is compiled for speed. */

/**
 * The exports that reading a table, training and predicting need. The others load on demand.
 * @param {boolean} hasThreads then no workers share out the columns
 */
export function coreExports(hasThreads) {
  const jobs = hasThreads
    ? 'job_(?!column|header|accept|owners|worthwhile)\\w+'
    : '(job|shard)_\\w+';
  return new RegExp(
    `^(reportPanics|closest|missingWords|check\\w+Options|bytes(InUse|Reserved)|addExtrasToPool|initThreadPool|wbg_rayon_\\w+|model_(?!load)\\w+|${jobs}|(tablereader|tablebuilder)_\\w+|table_(free|facts|warn|row|share)|labelled_(free|new|train)|scoring_(free|new|predict|assess))$`,
  );
}

/** The exports of each small entry point. */
export const SMALL_MODULES = {
  predict: /^(closest|model_(load|facts|predictRow|rowWarnings|explainRow|wordEffects))$/,
  bandit: /^(closest|parseLabel|(learner|merger|example)_\w+)$/,
};

/** The modules whose loops run for each cell, row or feature. */
const HOT_MODULES = [
  'base::(checksum|math|random|text|unrolled)',
  'sketch::',
  'table::column::(access|dictionary|exact)',
  'table::infer::(cells|digits|fast_path|fields|number|short_numbers)',
  'table::read::csv::(ahead|body|parts|plain|records|text)',
  'vw::(batch|cache|event|framing|hash|json|label_text|lines|number|parse|reader|text)',
  'tree::(?!node|growth)',
  'model::(features::(binding|computed|cuts|terms|text)|predict::(array_layout|batch_predict|row_masks|scorer|table)|explain::shap)',
  'boost::(callbacks|concordance|linear::design|margins|metrics|objective|queries)',
  'bandit::(bins|explore|forgetting|learner|linear|reductions|run)',
  'policy::(estimators|log::fingerprint|model::allocation|search|uplift)',
];

const HOT = new RegExp(`sherwood::(${HOT_MODULES.join('|')})`);

/**
 * Functions elsewhere that take half a percent of some benchmark. Their closures count too. A loop
 * that is inlined into a cold caller is compiled for size with it, so mark it `#[inline(never)]`.
 */
const HOT_FUNCTIONS = [
  'Column>::(is_missing|missing|moment|number|take)\\b|column::is_absent',
  'types::(Census>::take|is_limit)',
  'date_inference::count_levels',
  'Dataset>::(column|new::\\{closure)',
  'Target>::labels::\\{closure|Labels>::sum',
  '(Labelled>::examples|LeakTest>::new)::\\{closure',
  'btree::.*[<, ]u32, u32[,>]',
  'survey::profile_columns::\\{closure',
  'structure::dense_ranks',
  'compact::(sort_rows|SortFloats)',
  'validation::dependence::',
  'Solver>::(differentiate|search_line|penalised|direction|deviance)',
  'Target>::strength|Residuals>::strength|derivation::bins',
  'Tree>::left_share',
  'Link>::transform',
  'TableBuilder>::(preview|push_floats|push_numbers)',
  'PartScorer>::lines',
  'Predictor>::(values|encode_all|describe_row)',
  'RowWalk>::leaf_values',
  'LevelIndex>::exactly',
  'OwnedCell>::new|__wbindgen_(number|string)_get',
  // Reading JSON logs, and saving and loading a learner's weights.
  'StrRead',
  'SliceRead.*>::(peek|skip_to_escape)',
  'ExtendFlavor|varint_u32',
  'postcard::de::.*(next_element::<([uf]32>|.*\\(u32, f32)|deserialize_[uf]32)|<[uf]32 as .*postcard::de::',
  'bandit::file::',
];

const HOT_FUNCTION = new RegExp(HOT_FUNCTIONS.join('|'));

/** Code of these libraries is cold, whichever types it is made for. */
const COLD = /serde|postcard|core::fmt|btree|drop_in_place|wasm_bindgen|in_worker_(cold|cross)/;

/**
 * These run once for each model, tree or level. Compiled for speed they are large, and a browser
 * would spend a small table's first training on optimising them.
 */
const COLD_FUNCTION =
  /(Grower>::\w+|Target>::labels|HistogramSearch>::(new|best_splits|search_batch|plan|run|start_tree)|(Scorer|Walk|RowMasks|Places)>::(new|position)|Loss>::(base_scores|units|settings|suit|set_defaults)|checksum::CRC::.*)$/;

/** Each use of a sort is a copy of it. Only those of plain numbers take much of the time. */
const COLD_SORT =
  /slice::sort::.*::<(?![uf](32|64),|\((i64|f32), f(32|64)\)|.*(tree|bandit|sketch)::)/;

/**
 * Whether to compile a function for size. Generic code that names none of our types or closures may
 * serve a hot loop, so it is left as it is.
 * @param {string} name demangled, with its generic arguments
 */
export function isCold(name) {
  if (COLD_SORT.test(name) || COLD_FUNCTION.test(name)) return true;
  if (HOT_FUNCTION.test(name)) return false;
  return COLD.test(name) || (name.includes('sherwood::') && !HOT.test(name));
}

/** What goes into each wasm module, and which of its code is compiled for speed. */

/** The exports that reading a table, training and predicting need. The others load on demand. */
export const CORE_EXPORTS =
  /^(reportPanics|closest|check\w+Options|bytes(InUse|Reserved)|addExtrasToPool|initThreadPool|wbg_rayon_\w+|(model|job|shard|tablereader|tablebuilder)_\w+|table_(facts|warn|row|share)|labelled_(new|train)|scoring_(new|predict|assess))$/;

/** The exports of each small entry point. */
export const SMALL_MODULES = {
  predict: /^(closest|model_(?!unpack)\w+)$/,
  bandit: /^(closest|parseLabel|(learner|example)_\w+)$/,
};

/** The modules whose loops run for each cell, row or feature. */
const HOT_MODULES = [
  'base::(math|random|text)',
  'sketch::(floats|stream|summary)',
  'table::column::(access|dictionary|exact)',
  'table::infer::(cells|digits|fast_path|number)',
  'table::read::csv::(body|plain|records|text)',
  'vw::(batch|cache|event|framing|hash|json|label_text|lines|number|parse|reader|text)',
  'tree::(?!node)',
  'model::(features::binding|predict::(array_layout|batch_predict|rank_tables|scorer|table)|explain::shap)',
  'boost::(margins|metrics|objective)',
  'bandit::(explore|linear|reductions)',
  'policy::search::(Problem|grid)',
];

const HOT = new RegExp(`sherwood::(${HOT_MODULES.join('|')})`);

/** Code of these libraries is cold, whichever types it is made for. */
const COLD = /serde|postcard|core::fmt|btree|drop_in_place|wasm_bindgen/;

/**
 * Whether to compile a function for size. Generic code that names none of our types or closures may
 * serve a hot loop, so it is left as it is.
 * @param {string} name demangled, with its generic arguments
 */
export function isCold(name) {
  return COLD.test(name) || (name.includes('sherwood::') && !HOT.test(name));
}

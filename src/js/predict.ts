/** `sherwood-ml/predict`: a small download that loads, runs and explains a model, with no workers. */

export { SherwoodError } from './errors.js';
export type { LoadOptions } from './generated/options.js';
export type * from './generated/results.js';
export type { ModelSource } from './model/model-file.js';
export { Predictor as Model } from './model/predictor.js';
export type { ExplainOptions, RowExplanation, RowPrediction, Threshold } from './model/types.js';
export { type FileLocator, locateFiles, type PackageFile } from './platform/locations.js';
export { useWasm } from './runtime/local-engine.js';
export type { Source } from './types.js';

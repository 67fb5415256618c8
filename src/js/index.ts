/** `sherwood-ml`: everything. */

export type { Detected, LearnResult, LearnSettings, LearnSummary } from './bandit/learn-log.js';
export { formatProgress } from './bandit/progress-table.js';
export * from './bandit.js';
export type { SqlDialect } from './codegen/sql/dialects.js';
export type { ModelSqlOptions } from './codegen/sql/model.js';
export type * from './generated/options.js';
export type * from './generated/train-options.js';
export { Model } from './model/model.js';
export type { ModelSource } from './model/model-file.js';
export type { PredictFileOptions } from './model/predict-file.js';
export type { Predictor } from './model/predictor.js';
export type { OperatingPoint, ThresholdChoice, ThresholdOptions } from './model/threshold.js';
export type { CrossValidateOptions, Tuning } from './model/train.js';
export type * from './model/types.js';
export type { XgboostParams } from './model/xgboost-params.js';
export type {
  AnyPolicy,
  EvaluateOptions,
  FindPolicyOptions,
  FoundPolicy,
} from './policy/evaluate.js';
export type { Log } from './policy/log.js';
export { Policy } from './policy/policy.js';
export type { SqlOptions } from './policy/sql.js';
export type * from './policy/types.js';
export type { Uplift, UpliftOptions } from './policy/uplift.js';
export { QuantileSketch, type SketchOptions } from './sketch.js';
export type { ReadTableOptions } from './table/read.js';
export type { Table } from './table/table.js';
export type * from './table/types.js';
export type * from './types.js';
export type { Value } from './workspace/stored.js';
export type * from './workspace/types.js';
export { openWorkspace, type Workspace } from './workspace/workspace.js';

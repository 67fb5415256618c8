export { type ErrorCode, SherwoodError } from './errors.js';
export * from './example.js';
export { Model } from './model.js';
export type { Table } from './table.js';
export type { Labels, TrainOptions, XGBoostOptions } from './train-options.js';
export type * from './types.js';
export { openWorkspace, type Workspace } from './workspace.js';

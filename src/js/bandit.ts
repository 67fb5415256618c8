/** `sherwood-ml/bandit`: a small download with the online learners, and no workers. */

export { Bandit } from './bandit/bandit.js';
export { type Decision, toDsjson } from './bandit/events.js';
export * from './bandit/example.js';
export { LinearModel } from './bandit/linear-model.js';
export type * from './bandit/types.js';
export { Decider } from './decider/decider.js';
export type * from './decider/types.js';
export { SherwoodError } from './errors.js';
export type { BanditOptions, ExampleOptions, LinearOptions } from './generated/options.js';
export type * from './generated/results.js';
export { type FileLocator, locateFiles, type PackageFile } from './platform/locations.js';
export { useWasm } from './runtime/local-engine.js';
export type { Source } from './types.js';

export type * from './example-types.js';

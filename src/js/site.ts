import type { Engine } from './builds.js';
import type { Crew } from './crew.js';

/** Where a workspace's calls run: its workers, and the caller's own instance. */
export interface Site {
  readonly crew: Crew;
  readonly engine: Engine;
}

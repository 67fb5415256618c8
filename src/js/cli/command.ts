import type { Warning, Workspace } from '../index.js';
import type { Arguments, Syntax } from './arguments.js';

export interface Outcome {
  /** What `--json` prints. Absent where the command has written to standard output itself. */
  data?: object | undefined;
  /** What is printed otherwise. */
  text?: string | undefined;
  /** For standard error, like the warnings. */
  note?: string | undefined;
  warnings?: readonly Warning[];
  isBroken?: boolean;
}

export interface Command extends Syntax {
  run(given: Arguments, workspace: () => Promise<Workspace>): Promise<Outcome>;
}

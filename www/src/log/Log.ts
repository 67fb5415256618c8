import type { LearnResult } from 'sherwood-ml';

/** A file that was recognised as a log. Each run streams it anew. */
export class Log {
  constructor(
    readonly file: File,
    readonly format: LearnResult['format'],
  ) {}
}

export type Learner = LearnResult['learner'];

import type { BanditOptions } from 'sherwood-ml';

export interface Explorer {
  /** Also the class that colours it. */
  readonly id: string;
  readonly name: string;
  readonly idea: string;
  readonly options: BanditOptions;
  /** Whether it is ticked at first. */
  readonly isDefault: boolean;
}

export const EXPLORERS: readonly Explorer[] = [
  {
    id: 'main',
    name: 'SquareCB',
    idea: 'The default. Tries close rivals, and what it knows little of',
    options: {},
    isDefault: true,
  },
  {
    id: 'epsilon',
    name: 'Epsilon-greedy',
    idea: 'Picks at random a fixed share of the time',
    options: { explorer: 'epsilon' },
    isDefault: true,
  },
  {
    id: 'first',
    name: 'Explore first',
    idea: 'Picks at random at first, then never again',
    options: { explorer: 'first' },
    isDefault: false,
  },
  {
    id: 'softmax',
    name: 'Softmax',
    idea: 'Picks better scores more often',
    options: { explorer: 'softmax' },
    isDefault: true,
  },
  {
    id: 'bag',
    name: 'Bagging',
    idea: 'Lets several models vote',
    options: { explorer: 'bag' },
    isDefault: true,
  },
  {
    id: 'cover',
    name: 'Cover',
    idea: 'Trains several models to disagree',
    options: { explorer: 'cover' },
    isDefault: false,
  },
  {
    id: 'regcb',
    name: 'RegCB',
    idea: 'Tries whatever could still be the best',
    options: { explorer: 'regcb' },
    isDefault: false,
  },
];

/** A made-up shop's test of three offers, given at random. The best policy is known. */

import { seededRandom } from '../../shared/random';
import type { Design } from '../../workspace/notes';
import { NO_DESIGN } from './design';

export const SIMULATED_SHOPPERS = 20_000;

export const SIMULATED_DESIGN: Design = {
  ...NO_DESIGN,
  action: 'offer',
  outcome: 'bought',
  chance: 'uniform',
  today: 'no offer',
};

const OFFERS = ['no offer', 'free shipping', 'discount'] as const;
const DEVICES = ['phone', 'tablet', 'laptop'];
const SMALL_BASKET = 50;

/** What an offer adds to the chance of a sale. */
function lift(offer: string | undefined, isNew: boolean, basket: number): number {
  if (offer === 'no offer') return 0;
  if (!isNew) return -0.12;
  return (offer === 'free shipping') === basket < SMALL_BASKET ? 0.2 : 0.02;
}

export function simulatedTest(): string {
  const random = seededRandom(7);
  const below = (count: number) => Math.floor(random() * count);
  const rows = Array.from({ length: SIMULATED_SHOPPERS }, () => {
    const [isNew, basket, age] = [random() < 0.5, 5 * (2 + below(18)), 18 + below(55)];
    const [device, offer] = [DEVICES[below(3)], OFFERS[below(3)]];
    // Age and device change who buys, but not what an offer does.
    const usual = (isNew ? 0.12 : 0.25) + age / 1000 + (device === 'laptop' ? 0.04 : 0);
    const bought = Number(random() < usual + lift(offer, isNew, basket));
    return `${isNew ? 'new' : 'returning'},${basket},${age},${device},${offer},${bought}\n`;
  });
  return `customer,basket,age,device,offer,bought\n${rows.join('')}`;
}

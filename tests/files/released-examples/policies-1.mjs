import { openWorkspace, Policy } from 'sherwood-ml';

// A simulated test, in which a coupon adds to what new customers spend and takes from the others.
const rows = Array.from({ length: 4000 }, (_, at) => {
  const [visits, offer] = [at % 9, at % 2 ? 'coupon' : 'none'];
  const effect = offer === 'none' ? 0 : visits < 3 ? 6 : -3;
  return { visits, offer, spend: 20 + effect + 10 * Math.sin(at) };
});

const ws = await openWorkspace();
const log = await ws.logFromTable(await ws.table(rows), {
  action: 'offer',
  reward: 'spend',
  probability: 'uniform',
});
const { supported, dr } = await ws.evaluate(log, { action: 'coupon' });
console.log(supported && dr.low < 20 && 20 < dr.high); // true: a coupon for everyone gains nothing

const found = await ws.findPolicy(log, { baseline: { action: 'none' } });
console.log(found.verdict, found.comparisons.bestAction.verdict); // better better
console.log(found.tree.toRules());

const policy = await Policy.load(found.policy.save());
console.log(policy.choose({ visits: 1 }).action); // coupon
await ws.close();

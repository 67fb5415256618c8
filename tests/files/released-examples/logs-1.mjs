import { diffExamples, parseExample, parseLabel } from 'sherwood-ml';

await parseLabel('2:-1:0.5', 'bandit'); // { costs: [{ action: 2, cost: -1, probability: 0.5 }], isTest, warnings, ... }

const served = await parseExample('1 |a x');
served.features; // [{ namespace: 'a', name: 'x', value: 1, hash: 3378043016, slot: 55432 }]
served.label = { value: 0, weight: 2 }; // or '0 2'

const logged = await parseExample('0 2 |a x:2');
console.log(diffExamples(served, logged)[0].message);
// The feature "a^x" (slot 55432) is 1 in the first and 2 in the second.

import { Bandit } from 'sherwood-ml';
// The test copies this from the manual. It passes the compiled module.
import example from './example.js';
import { play } from './work.js';

export default {
  async test() {
    console.log(await (await example.fetch()).text());
    console.log(`The favourite is ${await play(Bandit)}.`);
  },
};

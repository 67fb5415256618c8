import { Bandit, useWasm } from 'sherwood-ml';
import wasm from 'sherwood-ml/sherwood-plain.wasm';
import { play } from './work.js';

useWasm(wasm);

export default {
  async test() {
    console.log(`The favourite is ${await play(Bandit)}.`);
  },
};

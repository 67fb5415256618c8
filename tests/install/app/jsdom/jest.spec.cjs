/** @jest-environment jsdom */

require('./checks.cjs')(globalThis, {
  sherwood: require('sherwood-ml'),
  predict: require('sherwood-ml/predict'),
  bandit: require('sherwood-ml/bandit'),
});

import { QuantileSketch } from 'sherwood-ml';

const sketch = await QuantileSketch.create({ error: 0.001 });
sketch.add(Float64Array.from({ length: 100_000 }, (_, index) => index));
const copy = await QuantileSketch.load(sketch.save());
console.log(copy.quantile(0.99), copy.errorBound());

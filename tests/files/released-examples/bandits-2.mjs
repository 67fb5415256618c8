import { LinearModel } from 'sherwood-ml';

const model = await LinearModel.create();
for (let step = 0; step < 1000; step++) {
  model.learn('3 |house rooms:1');
  model.learn('7 |house rooms:3');
}
console.log(model.predict({ house: { rooms: 2 } }).value); // about 5

import { openWorkspace } from 'sherwood-ml';

const ws = await openWorkspace();
const model = await ws.train(await ws.readTable('www/samples/penguins.csv'), {
  target: 'species',
  ignore: ['island'],
  onProgress: ({ round, train, validation }) => console.log(round, train, validation),
});
console.log(model.classes);

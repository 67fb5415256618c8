import { Bandit } from 'sherwood-ml';

const bandit = await Bandit.create();
const event = { context: { device: 'phone' }, actions: ['news', 'sport', 'music'] };

for (let visit = 0; visit < 200; visit++) {
  const choice = bandit.choose(event);
  const reward = choice.action === 'sport' ? 1 : 0; // a click, say
  bandit.learn({ ...event, ...choice, reward });
}
console.log(bandit.predict(event)); // each action's probability, now mostly sport's

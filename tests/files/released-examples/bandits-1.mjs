import { Bandit, toDsjson } from 'sherwood-ml';

const bandit = await Bandit.create({ seed: 1 });
const actions = ['news', 'sport', 'music'];
const favourite = { phone: 'sport', laptop: 'news' };

for (let visit = 0; visit < 1000; visit++) {
  const event = { context: { device: visit % 2 ? 'phone' : 'laptop' }, actions };
  const choice = bandit.choose(event);
  const reward = choice.action === favourite[event.context.device] ? 1 : 0;
  bandit.learn({ ...event, ...choice, reward });
}

const copy = await Bandit.load(bandit.save());
const event = { context: { device: 'phone' }, actions };
console.log(copy.predict(event)); // nearly all on sport
console.log(copy.audit(event)[1].terms[0].name); // U^device^phone*A^id^sport
console.log(toDsjson({ ...event, ...copy.choose(event), reward: 1 }));

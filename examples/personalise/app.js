/** A front page that learns which three of six topics to show. Run `npx vite examples/personalise`. */

import { Decider } from 'sherwood-ml/bandit';

const TOPICS = ['Politics', 'Sport', 'Music', 'Food', 'Travel', 'Science'];

/** @param {string} id */
const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

// So short a window lets you watch it learn. An app would wait for minutes.
const decider = await Decider.open('front-page', { rewardWindow: 10_000 });

// A story's link carries its decision, so the click counts even if it opens in another tab.
const address = new URLSearchParams(location.search);
const [clicked, slot] = [address.get('event'), Number(address.get('slot'))];
if (clicked) {
  decider.reward(clicked, 1, { slot });
  // Otherwise a reload would count the click again.
  history.replaceState(null, '', location.pathname);
  element('reading').textContent = `You opened ${address.get('topic')}. Here is what to read next.`;
  element('reading').hidden = false;
}

const { eventId, actions } = decider.choose({
  context: { hour: new Date().getHours(), width: innerWidth },
  actions: TOPICS,
  count: 3,
});
for (const [slot, topic] of actions.entries()) {
  const link = document.createElement('a');
  link.textContent = topic;
  link.href = `?${new URLSearchParams({ topic, event: eventId, slot: `${slot}` })}`;
  element('stories').appendChild(document.createElement('li')).append(link);
}

function showStatus() {
  const { decisions, rewards, learned, unsaved, error } = decider.stats();
  const kept = error ? 'This browser cannot keep it.' : unsaved ? 'Saving…' : 'Saved.';
  element('status').textContent =
    `Visits: ${decisions}. Clicks: ${rewards}. Learned from: ${learned}. ${kept}`;
}
showStatus();
setInterval(showStatus, 200);

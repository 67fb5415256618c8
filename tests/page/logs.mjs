/** Made-up logs, the same on every run. */

const TOPICS = ['news', 'sport', 'music'];
const PROBABILITY = 1 / 3;

/** Each of two users clicks on one topic alone. */
function decisions(count) {
  return Array.from({ length: count }, (_, event) => {
    const [user, shown] = [event % 2, event % 3];
    return { user: ['ann', 'bob'][user], shown, cost: shown === user ? -1 : 0 };
  });
}

export function textLog(count = 120) {
  const events = decisions(count).map(({ user, shown, cost }) => {
    const label = (index) => (index === shown ? `0:${cost}:${PROBABILITY} ` : '');
    const actions = TOPICS.map((topic, index) => `${label(index)}|Action ${topic}\n`);
    return `shared |User ${user}\n${actions.join('')}\n`;
  });
  return events.join('');
}

function jsonLines(toObject) {
  const lines = decisions(120).map(({ user, shown, cost }) => {
    const features = {
      User: { name: user },
      _multi: TOPICS.map((topic) => ({ Action: { topic } })),
    };
    return `${JSON.stringify(toObject(features, shown, cost))}\n`;
  });
  return lines.join('');
}

export function jsonLog() {
  return jsonLines((features, shown, cost) => ({
    _labelIndex: shown,
    _label_Action: shown + 1,
    _label_Cost: cost,
    _label_Probability: PROBABILITY,
    ...features,
  }));
}

export function dsjsonLog() {
  return jsonLines((features, shown, cost) => ({
    _label_cost: cost,
    _label_probability: PROBABILITY,
    _label_Action: shown + 1,
    _labelIndex: shown,
    Version: '1',
    EventId: 'event',
    a: TOPICS.map((_, rank) => ((shown + rank) % TOPICS.length) + 1),
    c: features,
    p: TOPICS.map(() => PROBABILITY),
  }));
}

export function regressionLog() {
  const line = (_, row) => `${(row % 7) * 2 + (row % 2)} |flat rooms:${row % 7} floor${row % 2}\n`;
  return Array.from({ length: 120 }, line).join('');
}

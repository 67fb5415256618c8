import { World } from '../simulator/world';

export const SIMULATED_EVENTS = 5000;

/** The simulator's news site as VW text, with topics shown at random. A click costs -1. */
export function simulatedLog(): string {
  const world = new World({ readers: 12, topics: 4, seed: 1, hasRawNumbers: false, changeAt: 0 });
  const { topics } = world;
  const events = Array.from({ length: SIMULATED_EVENTS }, () => {
    const visit = world.nextVisit();
    const shown = world.pick(topics.length);
    const label = `0:${visit.clicks(shown) ? -1 : 0}:${1 / topics.length} `;
    const { reader, device } = visit.context;
    const actions = topics.map(
      (topic, index) => `${index === shown ? label : ''}|Article ${topic}\n`,
    );
    return `shared |User ${reader} ${device}\n${actions.join('')}\n`;
  });
  return events.join('');
}

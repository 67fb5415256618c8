import { Bandit, Decider } from 'sherwood-ml';
import type { Point } from '../../charts/Plot';
import { pause } from '../../shared/pause';
import type { Explorer } from './explorers';
import { type Visit, World, type WorldSettings } from './world';

export interface SimulationSettings extends WorldSettings {
  readonly visits: number;
  /** How many visits after its decision a click is reported. */
  readonly delay: number;
  readonly explorers: readonly Explorer[];
}

/** Short enough to leave most of a frame for drawing and input. */
const SLICE_MILLISECONDS = 8;
const POINTS = 200;

/** How one way of choosing has done so far. */
class Tally {
  regret = 0;
  clicks = 0;
  bestChoices = 0;
  readonly points: Point[] = [[0, 0]];

  constructor(
    readonly name: string,
    readonly className: string,
  ) {}

  /** Counts a choice, and gives its reward. */
  add(visit: Visit, topic: number): number {
    const reward = Number(visit.clicks(topic));
    const regret = visit.regret(topic);
    this.clicks += reward;
    this.regret += regret;
    if (regret === 0) this.bestChoices++;
    return reward;
  }
}

/** Shows the same visitors to each explorer. The settings alone decide the result. */
export class Simulation {
  visits = 0;
  readonly uniform = new Tally('Uniform choice', 'reference');
  readonly tallies: Tally[] = [this.uniform];

  constructor(readonly settings: SimulationSettings) {}

  async run(signal: AbortSignal): Promise<this> {
    const { explorers, seed, visits, delay } = this.settings;
    const world = new World(this.settings);
    const players: Player[] = [];
    try {
      for (const { id, name, options } of explorers) {
        const from = await Bandit.create({ ...options, seed });
        const clock = { now: () => this.visits, rewardWindow: delay };
        const decider = await Decider.open(id, {
          store: 'memory',
          from,
          seed,
          maxLogBytes: 0,
          ...clock,
        });
        from.dispose();
        players.push({ decider, tally: new Tally(name, id), clicks: new Map() });
      }
      this.tallies.push(...players.map(({ tally }) => tally));
      while (this.visits < visits) {
        signal.throwIfAborted();
        const deadline = performance.now() + SLICE_MILLISECONDS;
        do this.#step(world, players);
        while (this.visits < visits && performance.now() < deadline);
        await pause();
      }
      return this;
    } finally {
      await Promise.all(players.map(({ decider }) => decider.close()));
    }
  }

  #step(world: World, players: readonly Player[]): void {
    const visit = world.nextVisit();
    const event = { context: visit.context, actions: world.topics };
    this.uniform.add(visit, world.pick(world.topics.length));
    for (const { decider, tally, clicks } of players) {
      const { eventId, index } = decider.choose(event);
      if (tally.add(visit, index)) clicks.set(this.visits + this.settings.delay, eventId);
      const clicked = clicks.get(this.visits);
      if (clicked) decider.reward(clicked, 1);
      clicks.delete(this.visits);
    }
    this.visits++;
    const { visits } = this.settings;
    if (this.visits % Math.ceil(visits / POINTS) === 0 || this.visits === visits) {
      for (const { points, regret } of this.tallies) points.push([this.visits, regret]);
    }
  }
}

interface Player {
  readonly decider: Decider;
  readonly tally: Tally;
  /** The decisions that were clicked, by the visit at which that is reported. */
  readonly clicks: Map<number, string>;
}

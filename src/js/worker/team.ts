/** Column-split training among workers that share no memory. Each has a port to every other. */

import type { Shard, Training } from '#glue/plain';
import { listen, post } from '#worker-scope';
import { describe, type Failure, isFailure } from '../errors.js';
import { type Build, type Engine, instantiate } from '../runtime/builds.js';
import type { Request } from '../runtime/protocol.js';
import type { TrainProgress } from '../types.js';
import { type Context, SLICE_MS } from './job.js';

const ABANDONED: Failure = { code: 'disposed', message: 'The coordinator has left the run.' };

/** One worker's ports, whose messages it awaits in order. `null` on any of them ends the run. */
class Lines {
  bytesHeard = 0;
  readonly #inboxes: Uint8Array[][];
  #failure: Failure | undefined;
  #wake = (): void => {};

  constructor(readonly ports: MessagePort[]) {
    this.#inboxes = ports.map((port) => {
      const inbox: Uint8Array[] = [];
      port.onmessage = ({ data }) => {
        if (data === null) this.fail(ABANDONED);
        else inbox.push(data);
        this.#wake();
      };
      return inbox;
    });
  }

  async receive(peer: number): Promise<Uint8Array> {
    for (;;) {
      const message = this.#inboxes[peer]?.shift();
      if (message) return message;
      if (this.#failure) throw this.#failure;
      await new Promise<void>((wake) => {
        this.#wake = wake;
      });
    }
  }

  /** Tells every other worker, and hears each of them. */
  async exchange(own: Uint8Array, hear: (theirs: Uint8Array) => void): Promise<void> {
    for (const port of this.ports) port.postMessage(own);
    this.bytesHeard += own.length;
    for (const peer of this.ports.keys()) {
      const theirs = await this.receive(peer);
      this.bytesHeard += theirs.length;
      hear(theirs);
    }
  }

  fail(failure: Failure): void {
    this.#failure = failure;
    this.#wake();
  }

  close(): void {
    for (const port of this.ports) port.close();
  }
}

/** What every worker does at each level of a tree. */
async function growLevel(shard: Shard, lines: Lines): Promise<TrainProgress | undefined> {
  await lines.exchange(shard.propose(), (splits) => shard.hearSplits(splits));
  await lines.exchange(shard.decide(), (marks) => shard.hearMarks(marks));
  return shard.route();
}

let helperEngine: Promise<Engine> | undefined;

/** A helper's whole part in one fit: the header, its columns, an empty message, and then the trees. */
export async function help(build: Build, ports: MessagePort[]): Promise<void> {
  const lines = new Lines(ports);
  let shard: Shard | undefined;
  try {
    helperEngine ??= instantiate(build);
    shard = new (await helperEngine).Shard(await lines.receive(0));
    for (let column = await lines.receive(0); column.length > 0; column = await lines.receive(0))
      shard.addColumn(column);
    while (!shard.isDone()) await growLevel(shard, lines);
    await lines.receive(0);
  } catch (thrown) {
    // The coordinator meets the same failure, or is the cause of it.
    if (!isFailure(thrown)) return post({ kind: 'crashed', cause: describe(thrown) });
  }
  shard?.free();
  // Closing any sooner could drop messages that a slower worker has yet to read.
  await lines.receive(0).catch(() => lines.close());
}

let hearOfTeam = (_: Request): void => {};
listen((request) => hearOfTeam(request));

/** The caller starts the helpers, so that it can watch them. */
function gather(size: number): Promise<Lines> {
  return new Promise((resolve) => {
    let lines: Lines | undefined;
    hearOfTeam = (request) => {
      if (request.kind === 'team') {
        lines = new Lines(request.ports);
        resolve(lines);
      } else if (request.kind === 'team-lost') {
        const message = `A worker failed while training: ${request.cause}. It may have run out of memory. The workspace is whole.`;
        lines?.fail({ code: 'engine-failed', message });
      }
    };
    post({ kind: 'need-team', size });
  });
}

/** The coordinator's part in one fit. It holds a share of the columns too. */
export async function lead(engine: Engine, context: Context, training: Training): Promise<void> {
  const lines = await gather(training.teamSize());
  const [owners, header] = [training.owners(lines.ports.length + 1), training.header()];
  const shard = new engine.Shard(header);
  try {
    for (const port of lines.ports) port.postMessage(header);
    for (const [feature, owner] of owners.entries()) {
      const column = training.column(feature);
      if (owner === 0) shard.addColumn(column);
      else lines.ports[owner - 1]?.postMessage(column, [column.buffer]);
      await context.breathe();
    }
    for (const port of lines.ports) port.postMessage(new Uint8Array());
    await growTrees(context, shard, lines);
  } catch (thrown) {
    if (!(thrown instanceof Error)) shard.free();
    throw thrown;
  } finally {
    for (const port of lines.ports) port.postMessage(null);
    lines.close();
  }
  training.accept(shard);
}

async function growTrees(context: Context, shard: Shard, lines: Lines): Promise<void> {
  while (!shard.isDone()) {
    const rounds: TrainProgress[] = [];
    for (const end = performance.now() + SLICE_MS; performance.now() < end && !shard.isDone(); ) {
      const round = await growLevel(shard, lines);
      if (!round) continue;
      rounds.push({ ...round, bytesSent: lines.bytesHeard * lines.ports.length });
      lines.bytesHeard = 0;
    }
    context.report(rounds);
    await context.breathe();
  }
}

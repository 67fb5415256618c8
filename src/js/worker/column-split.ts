/** Column-split training among workers that share no memory. Each has a port to every other. */

import type { JobOf, Shard, ShardQuestion } from '#glue/plain';
import { listen, post } from '#worker-scope';
import { describe, type Failure, isFailure } from '../errors.js';
import type { TrainProgress } from '../generated/results.js';
import { type Build, type Engine, instantiate } from '../runtime/builds.js';
import type { Request } from '../runtime/protocol.js';
import { hasExtras } from './extras.js';
import { type Context, SLICE_MS } from './job.js';

const ABANDONED: Failure = { code: 'disposed', message: 'The coordinator has left the run.' };

/** One worker's ports, whose messages it awaits in order. `null` on any of them ends the run. */
class Peers {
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
async function growLevel(shard: Shard, peers: Peers): Promise<TrainProgress | undefined> {
  await peers.exchange(shard.propose(), (splits) => shard.hearSplits(splits));
  await peers.exchange(shard.decide(), (marks) => shard.hearMarks(marks));
  return shard.route();
}

let helperEngine: Promise<Engine> | undefined;
let helperExtras: Promise<void> | undefined;

async function addHelperExtras(engine: Engine, bytes?: Uint8Array): Promise<void> {
  if (bytes) await engine.addExtras(bytes);
  engine.supplyExtras();
}

/** A helper's whole part in one fit: the header, its columns, an empty message, and then the trees. */
export async function fitAsHelper(
  build: Build,
  ports: MessagePort[],
  extras?: Uint8Array,
): Promise<void> {
  const peers = new Peers(ports);
  let shard: Shard | undefined;
  try {
    helperEngine ??= instantiate(build);
    const engine = await helperEngine;
    if (extras || !build.isCore) helperExtras ??= addHelperExtras(engine, extras);
    await helperExtras;
    shard = new engine.Shard(await peers.receive(0));
    for (let column = await peers.receive(0); column.length > 0; column = await peers.receive(0))
      shard.addColumn(column);
    while (!shard.isDone()) {
      const question = helperExtras && engine.ShardQuestion.of(shard);
      if (!question) await growLevel(shard, peers);
      else {
        const [values, scores] = [await peers.receive(0), await peers.receive(0)];
        question.answer(shard, new Float32Array(values.buffer), new Float64Array(scores.buffer));
      }
    }
    await peers.receive(0);
  } catch (thrown) {
    // The coordinator meets the same failure, or is the cause of it.
    if (!isFailure(thrown)) return post({ kind: 'crashed', cause: describe(thrown) });
  }
  shard?.free();
  // Closing any sooner could drop messages that a slower worker has yet to read.
  await peers.receive(0).catch(() => peers.close());
}

let onGroupMessage = (_: Request): void => {};
listen((request) => onGroupMessage(request));

/** The caller starts the helpers, so that it can watch them. */
function connectPeers(size: number): Promise<Peers> {
  return new Promise((resolve) => {
    let peers: Peers | undefined;
    onGroupMessage = (request) => {
      if (request.kind === 'peers') {
        peers = new Peers(request.ports);
        resolve(peers);
      } else if (request.kind === 'peer-lost') {
        const message = `A worker failed while training: ${request.cause}. It may have run out of memory. The workspace is whole.`;
        peers?.fail({ code: 'engine-failed', message });
      }
    };
    post({ kind: 'need-peers', size });
  });
}

/** The coordinator's part in one fit. It holds a share of the columns too. */
export async function fitAsCoordinator(
  engine: Engine,
  context: Context,
  job: JobOf<unknown>,
  workers: number,
): Promise<void> {
  const peers = await connectPeers(workers);
  const [owners, header] = [job.owners(peers.ports.length + 1), job.header()];
  const shard = new engine.Shard(header);
  try {
    for (const port of peers.ports) port.postMessage(header);
    for (const [feature, owner] of owners.entries()) {
      const column = job.column(feature);
      if (owner === 0) shard.addColumn(column);
      else peers.ports[owner - 1]?.postMessage(column, [column.buffer]);
      await context.yieldIfDue();
    }
    for (const port of peers.ports) port.postMessage(new Uint8Array());
    await growTrees(engine, context, shard, peers);
  } catch (thrown) {
    if (!(thrown instanceof Error)) shard.free();
    throw thrown;
  } finally {
    for (const port of peers.ports) port.postMessage(null);
    peers.close();
  }
  job.accept(shard);
}

/** The coordinator asks the user's functions for every worker. */
async function consult(
  question: ShardQuestion,
  context: Context,
  shard: Shard,
  peers: Peers,
): Promise<TrainProgress | undefined> {
  const { values, scores } = await context
    .ask(question.describe(context.spareMargins()))
    .catch((thrown: unknown) => {
      question.free();
      throw thrown;
    });
  for (const { buffer } of [values, scores]) {
    for (const port of peers.ports) port.postMessage(new Uint8Array(buffer));
    peers.bytesHeard += buffer.byteLength;
  }
  return question.answer(shard, values, scores);
}

async function growTrees(
  engine: Engine,
  context: Context,
  shard: Shard,
  peers: Peers,
): Promise<void> {
  while (!shard.isDone()) {
    const rounds: TrainProgress[] = [];
    for (const end = performance.now() + SLICE_MS; performance.now() < end && !shard.isDone(); ) {
      const question = hasExtras() && engine.ShardQuestion.of(shard);
      const round = await (question
        ? consult(question, context, shard, peers)
        : growLevel(shard, peers));
      if (!round) continue;
      rounds.push({ ...round, bytesSent: peers.bytesHeard * peers.ports.length });
      peers.bytesHeard = 0;
    }
    context.report(rounds);
    await context.yieldIfDue();
  }
}

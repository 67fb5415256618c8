/** Learning from a log and choosing, beside native Vowpal Wabbit, and memory while streaming. */

import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Bandit, openWorkspace } from 'sherwood-ml';
import { root } from '../../pkg-config/shell.mjs';
import { generator } from '../data.mjs';
import { compare, folder, inPage, inPython } from './compare.mjs';
import { timeChoosing, timeLearning } from './jobs.mjs';

const OPTIONS = '--cb_explore_adf -q UA';
const EVENTS = 100_000;
const CHOICES = 5000;

/** Ten shared features and eight actions of five, of which some are categories. */
function simulateEvents() {
  const uniform = generator(2014);
  const features = (/** @type {string} */ prefix, /** @type {number} */ count) =>
    Object.fromEntries(
      Array.from({ length: count }, (_, index) => [
        prefix + index,
        index % 2 ? Number((0.01 + uniform()).toFixed(3)) : `v${Math.floor(uniform() * 20)}`,
      ]),
    );
  return Array.from({ length: EVENTS }, () => {
    const [context, actions] = [
      features('u', 10),
      Array.from({ length: 8 }, () => features('a', 5)),
    ];
    const index = Math.floor(uniform() * 8);
    const cost = uniform() < Math.abs(Number(context.u1) - Number(actions[index].a1)) ? 0 : -1;
    return { context, actions, index, cost };
  });
}

/** @param {ReturnType<typeof simulateEvents>[number]} event */
function toText({ context, actions, index, cost }) {
  const words = (/** @type {object} */ features) =>
    Object.entries(features)
      .map((pair) => pair.join(':'))
      .join(' ');
  const lines = actions.map(
    (action, at) => `${at === index ? `0:${cost}:0.125 ` : ''}|A ${words(action)}\n`,
  );
  return `shared |U ${words(context)}\n${lines.join('')}\n`;
}

/** @param {[import('sherwood-ml').WorkspaceOptions, string]} input */
async function learnInPage([workspace, options]) {
  const ws = await (await import('./dist/browser.js')).openWorkspace(workspace);
  const { timeLearning } = await import('./jobs.mjs');
  return () => timeLearning(ws, 'log.vw', options);
}

/** @param {import('sherwood-ml').BanditEvent[]} events */
async function chooseInPage(events) {
  const bandit = await (await import('./dist/browser.js')).Bandit.load('model.vw');
  const { timeChoosing } = await import('./jobs.mjs');
  return () => timeChoosing(bandit, events);
}

/**
 * @param {string} log
 * @param {number} copies
 * @returns {string} the peak resident megabytes of a process that streams the log so many times over
 */
function peakMemory(log, copies) {
  const script = `
    import { createReadStream } from 'node:fs';
    import { openWorkspace } from 'sherwood-ml';
    async function* chunks() { for (let copy = 0; copy < ${copies}; copy++) yield* createReadStream(process.argv[1]); }
    await (await openWorkspace()).learn(ReadableStream.from(chunks()), '${OPTIONS}');
    console.log(Math.round(process.resourceUsage().maxRSS / 1024));`;
  // Through a shell, since a child of this large process would inherit its peak.
  const command = [process.execPath, '--input-type=module', '-e', script, log];
  return execFileSync('sh', ['-c', '"$@"; true', 'sh', ...command], {
    cwd: root,
    encoding: 'utf8',
  }).trim();
}

/** @param {import('./compare.mjs').Stage} stage */
export async function run(stage) {
  const [log, model] = [join(folder, 'log.vw'), join(folder, 'model.vw')];
  const all = simulateEvents();
  writeFileSync(log, all.map(toText).join(''));
  const events = all.splice(0).slice(0, CHOICES);
  const peer = ['vw_peer.py', OPTIONS, log, model, String(CHOICES)];

  const [one, two] = [await openWorkspace({ threads: 1 }), await openWorkspace({ threads: 2 })];
  writeFileSync(model, (await two.learn(log, OPTIONS)).learner.save('vw'));
  await compare('Parsing and learning', 'Average loss', [
    inPython(stage, 'VW, native, with its parser thread', peer, 'learn'),
    await inPage(stage, 'Chromium, 2 threads', learnInPage, [{ threads: 2 }, OPTIONS]),
    {
      name: 'Node, 2 threads',
      time: () => timeLearning(two, log, OPTIONS),
      close: () => two.close(),
    },
    {
      name: 'Node, 1 thread',
      time: () => timeLearning(one, log, OPTIONS),
      close: () => one.close(),
    },
  ]);

  const bandit = await Bandit.load(model);
  await compare('One choice', "First action's probability", [
    inPython(stage, "VW's Python predict, from text", peer, 'predict'),
    inPython(stage, 'The same, from parsed examples', peer, 'predict-parsed'),
    await inPage(stage, 'Chromium', chooseInPage, events),
    { name: 'Node', time: () => timeChoosing(bandit, events), close: () => bandit.dispose() },
  ]);
  console.log(
    `\nPeak memory in Node: ${peakMemory(log, 1)} MB for 100,000 events, ${peakMemory(log, 10)} MB for 1,000,000.`,
  );
}

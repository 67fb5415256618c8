/** What every app does with the package: each step needs another of its files. */
export async function work({ Bandit, openWorkspace }) {
  const rows = Array.from({ length: 200 }, (_, x) => ({ x, side: x < 100 ? 'low' : 'high' }));
  const ws = await openWorkspace({ threads: 2 });
  const table = await ws.readTable({ text: JSON.stringify(rows) }, { format: 'json' });
  const model = await ws.train(table, { target: 'side', rounds: 5 });
  await ws.close();
  return {
    parallel: ws.info.parallel,
    rows: table.rows,
    labels: [3, 197].map((x) => model.predictRow({ x }).label),
    favourite: await play(Bandit),
  };
}

/** The action that a bandit comes to prefer, when only sport is rewarded. */
export async function play(Bandit) {
  const bandit = await Bandit.create({ seed: 1 });
  const event = { context: { device: 'phone' }, actions: ['news', 'sport', 'music'] };
  for (let visit = 0; visit < 200; visit++) {
    const choice = bandit.choose(event);
    bandit.learn({ ...event, ...choice, reward: Number(choice.action === 'sport') });
  }
  const probabilities = [...bandit.predict(event)];
  return event.actions[probabilities.indexOf(Math.max(...probabilities))];
}

/** Puts the outcome where the test looks for it. */
export async function show(promise) {
  const output = document.createElement('output');
  const outcome = await promise.catch(({ code, message }) => ({ code, message }));
  output.textContent = JSON.stringify(outcome);
  document.body.append(output);
}

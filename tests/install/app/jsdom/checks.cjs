/** An app's tests of its use of the package, for any runner with Jest's `test` and `expect`. */

const { gzipSync } = require('node:zlib');

const CSV = `x,side\n${Array.from({ length: 200 }, (_, x) => `${x},${x < 100 ? 'low' : 'high'}`).join('\n')}`;

module.exports = ({ test, expect }, { sherwood, predict, bandit }) => {
  const withWorkspace = (name, use, options) =>
    test(name, async () => {
      const ws = await sherwood.openWorkspace(options);
      await use(ws).finally(() => ws.close());
    }, 60_000);

  test('the environment is jsdom', () => expect(navigator.userAgent).toMatch(/jsdom/));

  for (const parallel of ['threads', 'columns']) {
    withWorkspace(
      `it trains on a file that a user picked (${parallel})`,
      async (ws) => {
        const table = await ws.readTable(new File([CSV], 'sides.csv'));
        const { signal } = new AbortController();
        const model = await ws.train(table, { target: 'side', rounds: 5, signal });
        expect((await ws.predict(model, table)).labels[0]).toBe('low');
        expect((await ws.explain(model, table)).rows).toBe(200);

        const small = await predict.Model.load(gzipSync(model.save()));
        expect(small.predictRow({ x: 197 })).toEqual(model.predictRow({ x: 197 }));
        expect((await predict.Model.load(new Blob([model.save()]))).rounds).toBe(5);
      },
      { parallel, threads: 2 },
    );
  }

  withWorkspace('it takes dates, typed arrays, JSON and paths', async (ws) => {
    const table = await ws.table({ columns: { day: [new Date(0)], x: Float32Array.of(2) } });
    expect(table.columns.map(({ type }) => type)).toEqual(['date', 'number']);
    expect((await ws.readTable({ text: '[{"a":1},{"a":2}]' })).rows).toBe(2);
    expect((await ws.readTable(Uint8Array.from(CSV, (it) => it.charCodeAt(0)).buffer)).rows).toBe(
      200,
    );
    expect(await (await ws.toCsv(table)).text()).toMatch(/^\W?day,x/);
    await expect(ws.readTable('absent.csv')).rejects.toMatchObject({ code: 'unreadable-source' });
  });

  withWorkspace('a snapshot holds a table and a file', async (ws) => {
    await ws.readTable({ text: CSV }, { name: 'sides' });
    await ws.set('file', new File([CSV], 'sides.csv'));
    const other = await sherwood.openWorkspace();
    await other.restore(ws.save());
    expect((await other.get('sides')).rows).toBe(200);
    expect(await (await other.get('file')).text()).toBe(CSV);
    await other.close();
  });

  withWorkspace('a failure keeps its class, code and fields', async (ws) => {
    const table = await ws.readTable({ text: CSV });
    const failure = await ws.train(table, { target: 'sid' }).catch((error) => error);
    expect(failure).toBeInstanceOf(sherwood.SherwoodError);
    expect(failure).toMatchObject({ code: 'unknown-column', column: 'sid' });
  });

  test('a bandit chooses and learns', async () => {
    const learner = await bandit.Bandit.create({ seed: 1 });
    const event = { context: { device: 'phone' }, actions: ['news', 'sport'] };
    for (let visit = 0; visit < 200; visit++) {
      const choice = learner.choose(event);
      learner.learn({ ...event, ...choice, reward: Number(choice.action === 'sport') });
    }
    expect(learner.predict(event)[1]).toBeGreaterThan(0.8);
  });
};

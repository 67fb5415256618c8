/** Our side of the benchmark. The same file runs in Node and in a page. */

/**
 * @typedef {{ rows: number, heldOutRows: number, cols: number, rounds: number, params: object }} Job
 * @typedef {{ seconds: number, loss: number }} Timing
 */

/**
 * Times going from a typed array to a model in the caller's hands, in a workspace that is open.
 * @param {import('sherwood-ml').Workspace} ws
 * @param {Job} job
 * @param {Float32Array} values all rows' features, then all rows' labels
 * @returns {Promise<Timing>}
 */
export async function timeTraining(ws, { rows, heldOutRows, cols, rounds, params }, values) {
  const labels = values.subarray((rows + heldOutRows) * cols);
  const [data, target] = [values.slice(0, rows * cols), labels.slice(0, rows)];

  const start = performance.now();
  const table = await ws.table({ data, rows, cols });
  const model = await ws.train(table, { target, rounds, ...params });
  const seconds = (performance.now() - start) / 1000;

  const rest = values.subarray(rows * cols, (rows + heldOutRows) * cols);
  const heldOut = await ws.table({ data: rest, rows: heldOutRows, cols });
  const predicted = (await ws.predict(model, heldOut)).values;
  const total = predicted.reduce(
    (sum, p, row) => sum - Math.log(labels[rows + row] ? p : 1 - p),
    0,
  );
  for (const held of [table, heldOut, model]) held.dispose();
  return { seconds, loss: total / heldOutRows };
}

/**
 * Times reading a log from its location and learning from it.
 * @param {import('sherwood-ml').Workspace} ws
 * @param {string} location
 * @param {string} options
 * @returns {Promise<Timing>}
 */
export async function timeLearning(ws, location, options) {
  const start = performance.now();
  const { learner, averageLoss } = await ws.learn(location, options);
  const seconds = (performance.now() - start) / 1000;
  learner.dispose();
  return { seconds, loss: Number(averageLoss) };
}

/**
 * Times one `choose`, from plain objects.
 * @param {import('sherwood-ml').Bandit} bandit
 * @param {import('sherwood-ml').BanditEvent[]} events
 * @returns {Timing} with the first action's mean probability in place of a loss
 */
export function timeChoosing(bandit, events) {
  const start = performance.now();
  const sum = events.reduce((sum, event) => sum + bandit.choose(event).probabilities[0], 0);
  return { seconds: (performance.now() - start) / 1000 / events.length, loss: sum / events.length };
}

/**
 * Times the SHAP values of a table.
 * @param {import('sherwood-ml').Workspace} ws
 * @param {import('sherwood-ml').Model} model
 * @param {import('sherwood-ml').Table} table
 * @returns {Promise<Timing>} with their mean size in place of a loss
 */
export async function timeExplaining(ws, model, table) {
  const start = performance.now();
  const { values } = await ws.explain(model, table);
  const seconds = (performance.now() - start) / 1000;
  return { seconds, loss: values.reduce((sum, value) => sum + Math.abs(value), 0) / values.length };
}

/**
 * Times reading a file. The largest value of one column shows that all read the same.
 * @param {import('sherwood-ml').Workspace} ws
 * @param {import('sherwood-ml').Source} source
 * @returns {Promise<Timing>}
 */
export async function timeReading(ws, source) {
  const start = performance.now();
  const table = await ws.readTable(source);
  const seconds = (performance.now() - start) / 1000;
  const [{ max }] = await ws.summarize(table, { columns: ['x0'] });
  table.dispose();
  return { seconds, loss: max };
}

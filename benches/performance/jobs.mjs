/** Our side of the benchmark. The same file runs in Node and in a page. */

/**
 * @typedef {object} Job
 * @property {'dense' | 'sparse' | 'csv'} form
 * @property {number} rows
 * @property {number} heldOutRows
 * @property {number} cols
 * @property {number} classes
 * @property {number} rounds
 * @property {number} depth
 * @property {number} eta
 * @property {number} [repeats] how many warm runs, where five would take too long
 * @property {boolean} predicts whether to time predicting the training rows too
 *
 * @typedef {{ seconds: number, loss: number, predicting?: number, bytes?: number, bytesSent?: number }} Timing
 * @typedef {(name: string) => Promise<ArrayBuffer>} Read
 * @typedef {{ open: () => Promise<import('sherwood-ml').Table>, labels: Float32Array }} Part
 */

/**
 * @param {import('sherwood-ml').Workspace} ws
 * @param {Job} job
 * @param {Read} read
 * @returns {Promise<Part[]>} the training rows and the held-out ones
 */
async function readParts(ws, { form, rows, heldOutRows, cols }, read) {
  const fromCsv = async (/** @type {string} */ name) => {
    const table = await ws.readTable(await read(name), { name });
    const labels = Float32Array.from(await ws.rows(table, { count: table.rows }), (it) => it.label);
    return { open: () => ws.get(name), labels };
  };
  if (form === 'csv') return [await fromCsv('train.csv'), await fromCsv('test.csv')];
  const [values, total] = [new Float32Array(await read('values.f32')), rows + heldOutRows];
  const width = form === 'dense' ? cols : (values.length / total - 1) / 2;
  const part = (/** @type {number} */ start, /** @type {number} */ end) => {
    const slice = (first = 0) => values.slice((first + start) * width, (first + end) * width);
    const sparse = form === 'sparse' && {
      indices: Uint32Array.from(slice(total)),
      indptr: Uint32Array.from({ length: end - start + 1 }, (_, row) => row * width),
    };
    const data = { data: slice(), rows: end - start, cols, ...sparse };
    return { open: () => ws.table(data), labels: values.subarray(-total).slice(start, end) };
  };
  return [part(0, rows), part(rows, total)];
}

/**
 * Gives what times going from arrays, or from a table that has been read, to a model in the caller's
 * hands, in a workspace that is open.
 * @param {import('sherwood-ml').Workspace} ws
 * @param {Job} job
 * @param {Read} read
 * @returns {Promise<() => Promise<Timing>>}
 */
export async function prepareTraining(ws, job, read) {
  const [training, heldOut] = await readParts(ws, job, read);
  const target = job.form === 'csv' ? 'label' : training.labels;
  const options = {
    target,
    task: 'classification',
    rounds: job.rounds,
    maxDepth: job.depth,
    eta: job.eta,
  };
  return async () => {
    let bytesSent = 0;
    const onProgress = (/** @type {import('sherwood-ml').TrainProgress} */ round) => {
      bytesSent += round.bytesSent ?? 0;
    };
    const start = performance.now();
    const table = await training.open();
    const model = await ws.train(table, { ...options, onProgress });
    const trained = performance.now();
    if (job.predicts) await ws.predict(model, table);
    const [seconds, predicting] = [(trained - start) / 1000, (performance.now() - trained) / 1000];

    const rest = await heldOut.open();
    const { values, outputs } = await ws.predict(model, rest);
    const chance = (/** @type {number} */ label, /** @type {number} */ row) =>
      outputs > 1 ? values[row * outputs + label] : Math.abs(1 - label - values[row]);
    const loss =
      heldOut.labels.reduce((sum, label, row) => sum - Math.log(chance(label, row)), 0) / rest.rows;
    for (const held of [table, rest, model]) held.dispose();
    return { seconds, predicting, loss, bytesSent, bytes: (await ws.heap()).reserved };
  };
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

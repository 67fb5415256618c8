import { runScript, written } from './python.mjs';

function inputOf({ type, categories }, cell) {
  if (categories) return String(cell ?? '');
  return type === 'date' && cell ? Date.parse(cell) : cell;
}

/** For each model and its rows, onnxruntime's outputs by name. */
export function runOnnx(cases) {
  const job = ({ model, rows }) => ({
    path: written(model.save('onnx'), 'onnx'),
    columns: Object.fromEntries(
      model.inputs.map((it) => [it.name, rows.map((row) => inputOf(it, row[it.name]))]),
    ),
  });
  return runScript('onnx_runner.py', cases.map(job));
}

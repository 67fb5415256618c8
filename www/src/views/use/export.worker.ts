import { Model, type ModelSqlOptions, openWorkspace } from 'sherwood-ml';
import type { ModelItem } from '../../workspace/items';
import type { Written } from './runWorker';

export type ExportFormat = 'json' | 'ubj' | 'onnx' | 'python' | 'javascript' | ModelSqlOptions;

export interface ExportRequest
  extends Pick<ModelItem, 'file' | 'columns'>,
    Pick<Model, 'threshold' | 'times'> {
  savedAs: string | undefined;
  format: ExportFormat;
}

async function load({ file, savedAs, columns }: ExportRequest): Promise<Model> {
  // The page's own workspace may be busy with a run.
  const ws = savedAs !== undefined && (await openWorkspace({ threads: 1 }));
  self.postMessage('started' satisfies Written);
  if (!ws) return Model.load(file, columns ? { columns: [...columns] } : {});
  return ws
    .restore(file)
    .then(() => ws.get<Model>(savedAs as string))
    .finally(() => ws.close());
}

function write(model: Model, format: ExportFormat): BlobPart {
  if (typeof format === 'object') return model.toSql(format);
  if (format === 'python') return model.toPython();
  return format === 'javascript' ? model.toJavaScript() : model.save(format);
}

self.onmessage = async ({ data }: MessageEvent<ExportRequest>) => {
  const written: Written = await load(data)
    .then((model) => (data.times ? model.withTimes(data.times) : model))
    .then((model) => new Blob([write(model.withThreshold(data.threshold ?? null), data.format)]))
    .catch(({ message }: Error) => ({ message }));
  self.postMessage(written);
};

import { formatBytes } from '../shared/format';
import type { Log } from './Log';

const FORMAT_NAMES: Record<Log['format'], string> = {
  text: "a log in Vowpal Wabbit's text format",
  json: "a log in Vowpal Wabbit's JSON format",
  dsjson: 'a DSJSON log of decisions',
  cache: "Sherwood's cache of a parsed log",
};

export function LogSummary({ log: { file, format } }: { log: Log }) {
  return (
    <div class="file-summary">
      <h3>
        {file.name} <span class="muted">{formatBytes(file.size)}</span>
      </h3>
      <p>Recognised as {FORMAT_NAMES[format]}.</p>
    </div>
  );
}

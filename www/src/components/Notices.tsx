import type { ComponentChildren } from 'preact';
import type { Warning } from 'sherwood-ml';
import type { AsyncResult } from '../hooks/useAsync';
import { formatCount } from '../shared/format';
import { plainly } from '../shared/plainly';

/** After these, the tables that were open must be read again. */
const FATAL = ['engine-failed', 'data-lost'];

interface ErrorProps {
  title: string;
  error: unknown;
  /** A way out, if there is one. */
  children?: ComponentChildren;
}

/** The package's messages already name the cause and the place, so they are shown as they are. */
export function ErrorNotice({ title, error, children }: ErrorProps) {
  const isFatal = error instanceof Error && 'code' in error && FATAL.includes(String(error.code));
  return (
    <div class="notice error" role="alert">
      <strong>{title}</strong>
      <p>{error instanceof Error ? plainly(error) : String(error)}</p>
      {isFatal ? (
        <button type="button" onClick={() => location.reload()}>
          Reload the page, with the work that it has kept
        </button>
      ) : (
        children
      )}
    </div>
  );
}

interface WarningsProps {
  warnings: readonly Warning[];
  /** A log's message tells of the first case alone, so it needs its count beside it. */
  counted?: boolean;
}

export function Warnings({ warnings, counted }: WarningsProps) {
  if (warnings.length === 0) return null;
  return (
    <ul class="notice warnings" aria-label="Warnings">
      {warnings.map(({ count = 1, ...warning }) => (
        <li key={warning.message}>
          {plainly(warning)}
          {counted && count > 1 && <strong> {formatCount(count)} cases in all.</strong>}
        </li>
      ))}
    </ul>
  );
}

/** Stands in for an answer that has not come, or that failed. */
export function Waiting({ answer, doing }: { answer: AsyncResult<unknown>; doing: string }) {
  if (answer.failed) return <ErrorNotice title={`${doing} failed`} error={answer.error} />;
  return <p class="placeholder">{doing}…</p>;
}

import type { Warning } from 'sherwood-ml';

/** The package's messages already name the cause and the place, so they are shown as they are. */
export function ErrorNotice({ title, error }: { title: string; error: unknown }) {
  return (
    <div class="notice error" role="alert">
      <strong>{title}</strong>
      <p>{error instanceof Error ? error.message : String(error)}</p>
    </div>
  );
}

export function Warnings({ warnings }: { warnings: readonly Warning[] }) {
  if (warnings.length === 0) return null;
  return (
    <ul class="notice warnings" aria-label="Warnings">
      {warnings.map((warning) => (
        <li key={warning.message}>{warning.message}</li>
      ))}
    </ul>
  );
}

import type { Model } from 'sherwood-ml';

/** Some browsers read the file only after their save dialog closes. */
const KEEP_MILLISECONDS = 60_000;

export function downloadModel(model: Model): void {
  const file = new Blob([new Uint8Array(model.save())], { type: 'application/json' });
  const link = document.createElement('a');
  link.href = URL.createObjectURL(file);
  link.download = `${model.target}-model.json`;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), KEEP_MILLISECONDS);
}

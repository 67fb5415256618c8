/** A file's own columns, and then the model's predictions. */
export interface Sheet {
  readonly rows: number;
  readonly names: readonly string[];
  /** Which columns hold numbers, though their cells may be text. */
  readonly numeric: readonly boolean[];
  batches(): AsyncIterable<(string | number | null)[][]>;
}

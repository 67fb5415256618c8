import type { ColumnType } from 'sherwood-ml';

export type SheetCell = string | number | null;

/** A file's own columns, and then the model's predictions. */
export interface Sheet {
  readonly rows: number;
  readonly names: readonly string[];
  /** Of the file's own columns, whose cells are text as it spelt them. */
  readonly types: readonly ColumnType[];
  batches(): AsyncIterable<SheetCell[][]>;
}

export const numericOf = ({ types }: Sheet): boolean[] => types.map((type) => type === 'number');

/** Gives the number of a cell that is plainly one. `$1.50` and `007` keep their spelling. */
export function numberReader(decimal: string): (cell: string) => number | undefined {
  const plain = new RegExp(`^(?!-?\\d{16})-?(0|[1-9]\\d*)([${decimal}]\\d+)?([eE][+-]?\\d+)?$`);
  return (cell) => (plain.test(cell) ? Number(cell.replace(',', '.')) : undefined);
}

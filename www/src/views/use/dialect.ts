/** How a text file was written, so that its scored copy opens in the same program. */

import type { Model, Table } from 'sherwood-ml';
import { readHead } from '../../shared/readHead';
import type { ReadSettings } from '../../workspace/items';

export interface Dialect {
  readonly delimiter: string;
  readonly decimal: '.' | ',';
  readonly lineEnd: string;
  /** Without a byte-order mark, Excel would not take the copy for UTF-8. */
  readonly hasBom: boolean;
}

const DELIMITERS = [',', ';', '\t', '|'];
/** Numbers that make sense under only one decimal mark. */
const DECIMAL_PATTERNS = [
  [',', /,(\d\d?|\d{4,})\D*$|^\D*0,\d|\.\d{3},/],
  ['.', /\.(\d\d?|\d{4,})\D*$|^\D*0\.\d|,\d{3}\./],
] as const;

/** `numbers` are some of the file's, as it spells them. */
export async function dialectOf(
  { file, read, model }: { file: File; read: ReadSettings; model: Model },
  table: Table,
  numbers: readonly string[],
): Promise<Dialect> {
  const head = await readHead(file);
  const marked = { 255: 'utf-16le', 254: 'utf-16be', 239: 'utf-8' }[head[0] ?? 0];
  const text = new TextDecoder(marked ?? read.encoding).decode(head);
  const isText = !text.includes('\0');
  const lines = isText ? text.replace(/"[^"]*"/g, '').split(/[\r\n]+/) : [];
  const fullLines = (mark: string) =>
    lines.filter((line) => line.includes(mark) && line.split(mark).length >= table.columns.length)
      .length;
  // Decimal commas can fill a line too, so a tie goes to the others.
  const found = DELIMITERS.reduce((best, mark) =>
    fullLines(mark) >= Math.max(1, fullLines(best)) ? mark : best,
  );
  const delimiter = read.delimiter ?? found;
  const shown = DECIMAL_PATTERNS.find(([, pattern]) =>
    numbers.some((cell) => pattern.test(cell)),
  )?.[0];
  const learned = model.inputs.find(({ decimal }) => decimal)?.decimal;
  const isInDoubt = isText && numbers.some((cell) => /[.,]/.test(cell));
  const usual = (isInDoubt && learned) || (delimiter === ';' && !isInDoubt ? ',' : '.');
  return {
    delimiter,
    decimal: read.decimal ?? shown ?? usual,
    lineEnd: isText && text.includes('\r\n') ? '\r\n' : '\n',
    hasBom: isText && (marked ?? read.encoding) !== undefined,
  };
}

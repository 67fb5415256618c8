/** The worker for JSON, which is read whole, and JSON Lines, which is streamed. */

import { SherwoodError } from '../errors.js';
import type { Warning } from '../generated/results.js';
import { isRecord } from '../options.js';
import { type ConvertOptions, type Piece, tooLarge } from './batch.js';
import { textDecoder } from './encodings.js';
import { gridToCsv } from './grid.js';
import { serveGzip } from './gzip.js';
import { JsonRows } from './json-rows.js';
import { rowsOf } from './json-shapes.js';
import { parseJson } from './json-text.js';
import { serve } from './serve.js';

const MAX_DOCUMENT_LENGTH = 270e6;
const MAX_LINE_LENGTH = 17e6;

/** The text in parts, whose lines all end in `\n`. */
async function* decode(chunks: AsyncIterable<Uint8Array>, encoding = 'utf-8') {
  const decoder = textDecoder(encoding, true);
  let heldReturn = '';
  try {
    for await (const chunk of chunks) {
      const text = heldReturn + decoder.decode(chunk, { stream: true });
      heldReturn = text.endsWith('\r') ? '\r' : '';
      yield text.slice(0, text.length - heldReturn.length).replace(/\r\n?/g, '\n');
    }
    yield `${decoder.decode()}\n`;
  } catch {
    const message =
      `The file is not valid ${decoder.encoding}. Set \`encoding\` to the file's own, such as ` +
      "'windows-1252', or save the file as UTF-8.";
    throw new SherwoodError('bad-encoding', message);
  }
}

/** Whether a whole value on the first line has more after it. Undefined until that can be told. */
function hasLines(start: string): boolean | undefined {
  const [first, rest] = start.trimStart().split(/\n\s*/, 2);
  if (!first || !rest) return undefined;
  try {
    return parseJson(first, 1) !== undefined;
  } catch {
    return false;
  }
}

/** Takes rows that are all objects or all arrays. */
class Rows {
  readonly #objects = new JsonRows();
  #areArrays = false;
  #count = 0;

  constructor(readonly options: ConvertOptions) {}

  /** Each comes with its line, if it has one to itself. */
  *take(rows: Iterable<[row: unknown, line?: number]>): Generator<Piece> {
    const arrays: unknown[][] = [];
    for (const [row, line] of rows) {
      if (this.#count === 0) this.#areArrays = Array.isArray(row);
      if (!this.#areArrays && isRecord(row)) {
        const batch = this.#objects.add(row);
        if (batch) yield batch;
      } else if (this.#areArrays && Array.isArray(row) && !row.some(isNested)) {
        arrays.push(row);
      } else {
        const place = line ? `Line ${line}` : `Row index ${this.#count}`;
        const kind = !this.#areArrays ? 'an object of cells by name' : 'an array of cells';
        const where = line ? { line } : { row: this.#count };
        throw new SherwoodError('bad-value', `${place} of the JSON must be ${kind}.`, where);
      }
      this.#count++;
    }
    if (arrays.length > 0) yield* gridToCsv(arrays, this.options);
  }

  *finish(warnings: Warning[]): Generator<Piece> {
    if (this.#count === 0) throw new SherwoodError('empty-input', 'The JSON has no rows.');
    if (!this.#areArrays) yield this.#objects.flush();
    warnings.push(...this.#objects.warnings());
  }
}

function isNested(cell: unknown): boolean {
  return typeof cell === 'object' && cell !== null;
}

function* parseLines(lines: string[], firstLine: number): Generator<[unknown, number]> {
  for (const [index, line] of lines.entries()) {
    // Files that were joined end to end have a byte-order mark inside, which this removes.
    const text = line.trim();
    if (text) yield [parseJson(text, firstLine + index), firstLine + index];
  }
}

function* placeless(rows: Iterable<unknown>): Generator<[unknown]> {
  for (const row of rows) yield [row];
}

serve('JSON', async function* (chunks, options, warnings) {
  const rows = new Rows(options);
  let isLines: boolean | undefined = options.format === 'jsonl' || undefined;
  let [text, line] = ['', 1];
  for await (const more of decode(chunks, options.encoding)) {
    text += more;
    // Looking at the text joins its parts, which is slow if it is done for each of them.
    if (more.includes('\n')) isLines ??= hasLines(text);
    if (isLines && more.includes('\n')) {
      const lines = text.split('\n');
      text = lines.pop() ?? '';
      yield* rows.take(parseLines(lines, line));
      line += lines.length;
    }
    if (isLines && text.length > MAX_LINE_LENGTH) {
      const message = `Line ${line} is longer than the limit of ${MAX_LINE_LENGTH / 1e6} MB.`;
      throw new SherwoodError('too-large', message, { line });
    }
    if (text.length > MAX_DOCUMENT_LENGTH) {
      throw tooLarge(
        `A JSON document is read whole, and may be ${MAX_DOCUMENT_LENGTH / 1e6} MB at most. ` +
          'Save it as JSON Lines or CSV, which are streamed.',
      );
    }
  }
  if (text.trim()) yield* rows.take(placeless(rowsOf(parseJson(text.trimEnd(), 1), options)));
  yield* rows.finish(warnings);
});

serveGzip();

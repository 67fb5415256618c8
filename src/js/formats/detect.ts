/** Which files need a reader other than the engine's, by their first bytes. */

export type ConverterName = 'json' | 'parquet' | 'arrow' | 'xlsx';

/** How much of a file `converterFor` wants. */
export const HEAD_BYTES = 512;

const SIGNATURES: [string, ConverterName][] = [
  ['PAR1\x15', 'parquet'],
  ['ARROW1\0', 'arrow'],
  ['\xff\xff\xff\xff', 'arrow'],
  ['PK\x03\x04', 'xlsx'],
];

/** A bracket alone could start a CSV's first name. */
const JSON_START = /^\s*(\{\s*["}]|\[\s*[{["\]]|\[[-\d.,e\s]+\]?\s*$|\[-?[\d.]+,)/;

/** JSON below a comment or a code fence is refused, but should be refused as JSON. */
const PASTED_LINE = /^\s*(\/\/|```).*/;

export function converterFor(head: Uint8Array, encoding?: string): ConverterName | undefined {
  const start = String.fromCharCode(...head.subarray(0, 8));
  const signed = SIGNATURES.find(([signature]) => start.startsWith(signature));
  if (signed) return signed[1];
  try {
    const text = new TextDecoder(encoding ?? 'utf-8').decode(head.subarray(0, HEAD_BYTES));
    return JSON_START.test(text.replace(PASTED_LINE, '')) ? 'json' : undefined;
  } catch {
    // The text reader refuses the encoding by name.
    return undefined;
  }
}

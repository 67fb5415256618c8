/** Text in other encodings, turned into the UTF-8 that the engine reads. */

import { advise, SherwoodError } from '../errors.js';

/** The engine reads a file that begins with one of these as it is. */
const BYTE_ORDER_MARK = /^(255,254|254,255|239,187,191),/;

/** No UTF-8 has this byte, so the engine refuses it with its line. */
const INVALID = 0xff;

/** What Node gives in these encodings, where a browser gives another character or an error. */
const MISREAD: Record<string, RegExp> = {
  big5: /[\x80-\x9f\ue000-\uf8ff]/g,
  'euc-kr': /[\x80-\x9f\ue000-\uf8ff]/g,
  'koi8-u': /[╝╬]/g,
  'windows-874': /[\ue000-\uf8ff]/g,
  'windows-1253': /ª/g,
};

/** Those that stand for one certain letter. The others are refused. */
const CORRECTIONS: Record<string, string> = { '╝': 'ў', '╬': 'Ў' };

type Decoder = Pick<TextDecoder, 'decode' | 'encoding'>;

export function textDecoder(label: string | undefined, fatal = false): Decoder {
  const decoder = platformDecoder(label ?? 'utf-8', fatal);
  const { encoding } = decoder;
  // The standard decodes GBK as its superset, and Node does not.
  if (encoding === 'gbk') return platformDecoder('gb18030', fatal);
  const misread = MISREAD[encoding];
  if (!misread) return decoder;
  const replace = (character: string): string => {
    const correct = CORRECTIONS[character];
    if (correct) return correct;
    if (fatal) throw new TypeError(`The data is not valid ${encoding}.`);
    return '\ufffd';
  };
  return {
    encoding,
    decode: (...args) => decoder.decode(...args).replace(misread, replace),
  };
}

function platformDecoder(encoding: string, fatal: boolean): TextDecoder {
  try {
    return new TextDecoder(encoding, { fatal });
  } catch (cause) {
    const { message, advice } = advise(
      `The encoding "${encoding}" is unknown.`,
      ['encoding'],
      "Set `encoding` to a WHATWG label such as 'utf-8' or 'windows-1252'.",
    );
    throw new SherwoodError('bad-parameter', message, { advice, cause });
  }
}

/** Gives a function of each chunk, and at the end of nothing, unless the file needs no change. */
export function transcoder(
  encoding: string | undefined,
  head: Uint8Array,
): ((bytes?: Uint8Array) => Uint8Array<ArrayBuffer>) | undefined {
  // The strict one only tells that a chunk is invalid, and the lenient one shows where.
  const [strict, lenient] = [textDecoder(encoding, true), textDecoder(encoding)];
  if (strict.encoding === 'utf-8' || BYTE_ORDER_MARK.test(`${head.subarray(0, 4)},`))
    return undefined;
  return (bytes) => {
    const stream = bytes !== undefined;
    const text = lenient.decode(bytes, { stream });
    try {
      strict.decode(bytes, { stream });
      return new TextEncoder().encode(text);
    } catch {
      const valid = new TextEncoder().encode(text.split('\ufffd', 1)[0]);
      return Uint8Array.from([...valid, INVALID]);
    }
  };
}

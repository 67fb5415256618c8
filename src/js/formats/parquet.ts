/** The worker for Parquet files. It holds one page and its dictionary unpacked at a time. */

import { type ColumnMetaData, type Compressors, parquetMetadata } from 'hyparquet';
import { parquetHeader, readPage } from 'hyparquet/src/column.js';
import { convert, DEFAULT_PARSERS } from 'hyparquet/src/convert.js';
import { getMaxDefinitionLevel } from 'hyparquet/src/schema.js';
import { compressors as usual } from 'hyparquet-compressors';
import { describe, SherwoodError } from '../errors.js';
import { tooLarge } from './batch.js';
import {
  crc32Verifier,
  type Unpack,
  unpackLz4Block,
  type Verify,
  viewOf,
  zstdUnpacker,
} from './codecs.js';
import { type Run, toBatches } from './leaves.js';
import { pandasNotes } from './pandas.js';
import { isDecimal, noteOf, type ParquetField, parquetFields } from './parquet-schema.js';
import { serve, wholeFile } from './serve.js';

const MAX_MEGABYTES = 1100;
const MAX_PAGE_VALUES = 1 << 25;

const text = new TextDecoder('utf-8', { fatal: true });
const decodeText = (bytes: Uint8Array): string => bytes && text.decode(bytes);
const parsers = { ...DEFAULT_PARSERS, stringFromBytes: decodeText, jsonFromBytes: decodeText };

async function makeCompressors(verifyCrc: Verify): Promise<Compressors> {
  const { GZIP: inflate, LZ4: unpackHadoop } = usual as Record<'GZIP' | 'LZ4', Unpack>;
  return {
    ...usual,
    ZSTD: await zstdUnpacker(),
    LZ4_RAW: unpackLz4Block,
    LZ4: (packed, size) => (size === 0 ? new Uint8Array() : unpackHadoop(packed, size)),
    GZIP(packed, size) {
      const [bytes, trailer] = [inflate(packed, size), viewOf(packed.subarray(-8))];
      // The last member's trailer covers its own bytes, which are nearly always all of them.
      verifyCrc(bytes.subarray(size - trailer.getUint32(4, true)), trailer.getUint32(0, true));
      return bytes;
    },
  };
}

/** The library allocates whatever a page's header claims. */
function checkSizes(page: ReturnType<typeof parquetHeader>, name: string): void {
  const count = (page.data_page_header ?? page.data_page_header_v2)?.num_values ?? 0;
  const levels = page.dictionary_page_header?.num_values ?? 0;
  const sizes = [count, levels, page.compressed_page_size, page.uncompressed_page_size];
  if (!sizes.every((size) => size >= 0) || levels > 8 * page.uncompressed_page_size) {
    throw new Error('a page has an impossible size');
  }
  if (count > MAX_PAGE_VALUES || page.uncompressed_page_size > MAX_MEGABYTES * 1e6) {
    throw tooLarge(
      `A page of column "${name}" unpacks to over ${MAX_PAGE_VALUES} values or ${MAX_MEGABYTES} ` +
        'MB. Save the file with smaller row groups.',
    );
  }
}

serve('Parquet', async function* (chunks, _, warnings) {
  const file = (await wholeFile(chunks, MAX_MEGABYTES)).buffer;
  const metadata = parquetMetadata(file);
  const fields = parquetFields(metadata);
  const verifyCrc = await crc32Verifier();
  const compressors = await makeCompressors(verifyCrc);

  function* pages(
    { name, path }: ParquetField,
    chunk: ColumnMetaData,
  ): Generator<ArrayLike<unknown> & Iterable<unknown>> {
    const { element } = path.at(-1) as (typeof path)[number];
    const { converted_type: _, ...unconverted } = element;
    const decoder = {
      pathInSchema: chunk.path_in_schema,
      type: chunk.type,
      // The library would round a decimal to a double.
      element: isDecimal(element) ? unconverted : element,
      utf8: !isDecimal(element),
      schemaPath: path,
      codec: chunk.codec,
      parsers,
      compressors,
    };
    const start = Number(chunk.dictionary_page_offset || chunk.data_page_offset);
    const view = new DataView(file, start, Number(chunk.total_compressed_size));
    const present = getMaxDefinitionLevel(path);
    let dictionary: Parameters<typeof readPage>[3];
    for (const reader = { view, offset: 0 }; reader.offset < view.byteLength - 1; ) {
      const header = parquetHeader(reader);
      checkSizes(header, name);
      const packed = new Uint8Array(file, start + reader.offset, header.compressed_page_size);
      if (header.crc !== undefined) verifyCrc(packed, header.crc);
      const { data = [], definitionLevels } = readPage(reader, header, decoder, dictionary, 0);
      let next = 0;
      if (header.type === 'DICTIONARY_PAGE') dictionary = convert(data, decoder);
      else if (!definitionLevels?.length) yield data;
      else yield Array.from(definitionLevels, (level) => (level === present ? data[next++] : null));
    }
  }

  function* runs(wanted: number[]): Generator<Run> {
    for (const group of metadata.row_groups.filter((group) => group.num_rows > 0n)) {
      for (const index of wanted) {
        const field = fields[index] as ParquetField;
        const chunk = group.columns[field.chunk]?.meta_data;
        let rows = 0;
        try {
          if (chunk?.path_in_schema.join('.') !== field.name)
            throw new Error('no values are listed');
          for (const page of pages(field, chunk)) {
            rows += page.length;
            yield [index, page];
          }
          if (rows !== Number(group.num_rows)) throw new Error('rows were lost or gained');
        } catch (thrown) {
          if (thrown instanceof SherwoodError) throw thrown;
          throw new Error(`${describe(thrown)} in column "${field.name}"`);
        }
      }
    }
  }

  const rows = metadata.row_groups.reduce((rows, group) => rows + Number(group.num_rows), 0);
  yield* toBatches(fields, rows, runs, pandasNotes(noteOf(metadata, 'pandas')), warnings);
});

/** The worker for Parquet files. It holds one column of one row group unpacked at a time. */

import { decompress as unpackZstd } from 'fzstd';
import {
  type ColumnMetaData,
  type FileMetaData,
  parquetMetadata,
  parquetRead,
  parquetSchema,
  type SchemaTree,
} from 'hyparquet';
import { parquetHeader } from 'hyparquet/src/column.js';
import { compressors as usual } from 'hyparquet-compressors';
import { checkDepth, timeText, toCell, tooLarge } from './batch.js';
import { type Field, type Run, toBatches } from './leaves.js';
import { serve, wholeFile } from './serve.js';

const MOST_MEBIBYTES = 1024;
const MOST_GROUP_ROWS = 1 << 25;
const MILLISECONDS_PER_UNIT = { MILLIS: 1, MICROS: 1e-3, NANOS: 1e-6 };
const NESTED_TYPES = ['LIST', 'MAP', 'MAP_KEY_VALUE', 'VARIANT', 'BSON', 'INTERVAL', 'GEOMETRY'];

const compressors = {
  ...usual,
  // The usual one takes whatever memory the data asks for.
  ZSTD: (packed: Uint8Array, size: number) => unpackZstd(packed, new Uint8Array(size)),
};
const text = new TextDecoder('utf-8', { fatal: true });
const parsers = { jsonFromBytes: (bytes: Uint8Array) => bytes && text.decode(bytes) };

function describe({ element, children, path }: SchemaTree): Field {
  const { name, type, logical_type: logical, converted_type: converted } = element;
  checkDepth(path.length, name);
  const meaning = logical?.type ?? converted;
  if (element.repetition_type === 'REPEATED' || NESTED_TYPES.includes(meaning ?? '')) {
    return { name };
  }
  if (children.length > 0) return { name, fields: children.map(describe) };
  if (type?.endsWith('BYTE_ARRAY') && !meaning) return { name };
  if (logical?.type !== 'TIME') return { name, read: toCell };
  return { name, read: (count) => timeText(Number(count) * MILLISECONDS_PER_UNIT[logical.unit]) };
}

/** Parquet has no type for categories: a dictionary is only a way to pack any column. */
function pandasCategories({ key_value_metadata: notes }: FileMetaData): string[] {
  const { columns = [] }: { columns?: { field_name: string; pandas_type: string }[] } = JSON.parse(
    notes?.find(({ key }) => key === 'pandas')?.value ?? '{}',
  );
  return columns.filter((it) => it.pandas_type === 'categorical').map((it) => it.field_name);
}

/** The library allocates whatever a page's header claims, so the headers are checked first. */
function checkPages(file: ArrayBuffer, chunk: ColumnMetaData): void {
  const name = chunk.path_in_schema.join('.');
  const start = Number(chunk.dictionary_page_offset || chunk.data_page_offset);
  const view = new DataView(file, start, Number(chunk.total_compressed_size));
  let [bytes, values] = [0, 0];
  for (const reader = { view, offset: 0 }; reader.offset < view.byteLength - 1; ) {
    const page = parquetHeader(reader);
    const count = (page.data_page_header ?? page.data_page_header_v2)?.num_values ?? 0;
    const levels = page.dictionary_page_header?.num_values ?? 0;
    const sizes = [count, levels, page.compressed_page_size, page.uncompressed_page_size];
    if (!sizes.every((size) => size >= 0) || levels > 8 * page.uncompressed_page_size) {
      throw new Error(`a page of "${name}" has an impossible size`);
    }
    reader.offset += page.compressed_page_size;
    bytes += page.uncompressed_page_size;
    values += count;
  }
  if (values !== Number(chunk.num_values)) throw new Error(`"${name}" has lost or gained values`);
  if (values > MOST_GROUP_ROWS || bytes > MOST_MEBIBYTES << 20) {
    throw tooLarge(
      `Column "${name}" unpacks to over ${MOST_GROUP_ROWS} values or ${MOST_MEBIBYTES} MiB in one ` +
        'row group. Save the file with smaller row groups.',
    );
  }
}

serve('Parquet', async function* (chunks, _, warnings) {
  const file = (await wholeFile(chunks, MOST_MEBIBYTES)).buffer;
  const metadata = parquetMetadata(file);
  const categories = pandasCategories(metadata);
  const fields = parquetSchema(metadata)
    .children.map(describe)
    .map((field) => ({ ...field, isCategory: categories.includes(field.name) }));

  async function* runs(wanted: number[]): AsyncGenerator<Run> {
    for (const group of metadata.row_groups.filter((group) => group.num_rows > 0n)) {
      const byField = new Map<string | undefined, typeof group.columns>();
      for (const chunk of group.columns) {
        const name = chunk.meta_data?.path_in_schema[0];
        byField.set(name, [...(byField.get(name) ?? []), chunk]);
      }
      for (const field of wanted) {
        const name = fields[field]?.name ?? '';
        const columns = byField.get(name) ?? [];
        for (const { meta_data: chunk } of columns) if (chunk) checkPages(file, chunk);
        const pages: Iterable<unknown>[] = [];
        let rows = 0;
        await parquetRead({
          file,
          metadata: { ...metadata, num_rows: group.num_rows, row_groups: [{ ...group, columns }] },
          columns: [name],
          compressors,
          parsers,
          onChunk({ columnData }) {
            pages.push(columnData);
            rows += columnData.length;
          },
        });
        if (rows !== Number(group.num_rows)) throw new Error(`"${name}" has lost or gained rows`);
        for (const page of pages) yield [field, page];
      }
    }
  }

  const rows = metadata.row_groups.reduce((rows, group) => rows + Number(group.num_rows), 0);
  yield* toBatches(fields, rows, runs, warnings);
});

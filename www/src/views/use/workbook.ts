/** A scored file as xlsx, in which text is marked as text and so needs no guard against formulas. */

import { Zip, ZipDeflate } from 'fflate';
import { numberReader, numericOf, type Sheet } from './sheet';

const MAX_ROWS = 1_048_575;
const MAX_CELL_LENGTH = 32_767;
const SCHEMAS = 'http://schemas.openxmlformats.org';
const LINKS = `${SCHEMAS}/officeDocument/2006/relationships`;
const MAIN = `${SCHEMAS}/spreadsheetml/2006/main`;
const TYPE = 'application/vnd.openxmlformats-';

const link = (kind: string, target: string) =>
  `<Relationships xmlns="${SCHEMAS}/package/2006/relationships"><Relationship Id="r1" Type="${LINKS}/${kind}" Target="${target}"/></Relationships>`;

const PARTS = {
  '[Content_Types].xml': `<Types xmlns="${SCHEMAS}/package/2006/content-types"><Default Extension="rels" ContentType="${TYPE}package.relationships+xml"/><Default Extension="xml" ContentType="application/xml"/><Override PartName="/xl/workbook.xml" ContentType="${TYPE}officedocument.spreadsheetml.sheet.main+xml"/><Override PartName="/xl/worksheets/sheet1.xml" ContentType="${TYPE}officedocument.spreadsheetml.worksheet+xml"/></Types>`,
  '_rels/.rels': link('officeDocument', 'xl/workbook.xml'),
  'xl/workbook.xml': `<workbook xmlns="${MAIN}" xmlns:r="${LINKS}"><sheets><sheet name="Predictions" sheetId="1" r:id="r1"/></sheets></workbook>`,
  'xl/_rels/workbook.xml.rels': link('worksheet', 'worksheets/sheet1.xml'),
};

export async function toWorkbook(sheet: Sheet, decimal: string): Promise<Blob> {
  if (sheet.rows > MAX_ROWS) throw new Error('A workbook holds at most 1,048,575 rows.');
  const chunks: BlobPart[] = [];
  const zip = new Zip((error, chunk) => {
    if (error) throw error;
    chunks.push(chunk as Uint8Array<ArrayBuffer>);
  });
  function open(name: string) {
    const part = new ZipDeflate(name, { level: 1 });
    zip.add(part);
    return (xml: string, isLast = false) => part.push(new TextEncoder().encode(xml), isLast);
  }
  for (const [name, xml] of Object.entries(PARTS)) open(name)(xml, true);

  const [numberOf, numeric] = [numberReader(decimal), numericOf(sheet)];
  let count = 0;
  function toRow(cells: readonly (string | number | null)[], numeric: readonly boolean[]) {
    count++;
    const written = cells.map((cell, at) => {
      const number = typeof cell === 'string' && numeric[at] ? numberOf(cell) : undefined;
      return toCell(`${nameColumn(at)}${count}`, number ?? cell);
    });
    return `<row r="${count}">${written.join('')}</row>`;
  }

  const write = open('xl/worksheets/sheet1.xml');
  write(`<worksheet xmlns="${MAIN}"><sheetData>${toRow(sheet.names, [])}`);
  for await (const rows of sheet.batches()) {
    write(rows.map((cells) => toRow(cells, numeric)).join(''));
  }
  write('</sheetData></worksheet>', true);
  zip.end();
  return new Blob(chunks);
}

function nameColumn(index: number): string {
  const letter = String.fromCharCode(65 + (index % 26));
  return index < 26 ? letter : nameColumn(Math.floor(index / 26) - 1) + letter;
}

function toCell(place: string, cell: string | number | null): string {
  if (cell === null || cell === '') return '';
  if (typeof cell === 'number' && Number.isFinite(cell))
    return `<c r="${place}"><v>${cell}</v></c>`;
  if (String(cell).length > MAX_CELL_LENGTH)
    throw new Error(`Cell ${place} is too long for a workbook.`);
  // XML has no control characters, so the format spells them as _x0001_, and that as _x005F_x0001_.
  const text = String(cell)
    .replace(/_(?=x[\da-f]{4}_)|[^\t\n -\ufffd]/gi, (character) => {
      return `_x${character.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}_`;
    })
    .replace(/[&<>]/g, (character) => `&#${character.charCodeAt(0)};`);
  return `<c r="${place}" t="inlineStr"><is><t xml:space="preserve">${text}</t></is></c>`;
}

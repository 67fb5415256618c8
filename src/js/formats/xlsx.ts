/** The worker for Excel workbooks. */

import { advise, SherwoodError } from '../errors.js';
import type { Warning } from '../generated/results.js';
import { listed } from './batch.js';
import { crc32Verifier } from './codecs.js';
import { gridToCsv } from './grid.js';
import { serve, wholeFile } from './serve.js';
import { styleKinds } from './workbook/number-formats.js';
import { type Grid, readSheet, sharedStrings } from './workbook/sheet.js';
import { chooseSheet } from './workbook/sheet-choice.js';
import { walk } from './workbook/xml.js';
import { Zip } from './workbook/zip.js';

/** Of the file, and of the XML in it. */
const MAX_MEGABYTES = 270;

interface Link {
  id: string | undefined;
  /** The last word of its type, such as `worksheet`. */
  kind: string | undefined;
  path: string;
}

interface Sheet {
  name: string;
  link: Link | undefined;
  isHidden: boolean;
}

/** The parts that a part, or with no path the archive, refers to. */
function linksOf(zip: Zip, path: string): Link[] {
  const links: Link[] = [];
  walk(zip.text(path.replace(/[^/]*$/, '_rels/$&.rels')) ?? '<none/>', {
    open(tag, attribute) {
      if (tag !== 'Relationship' || attribute('TargetMode') === 'External') return;
      const { pathname } = new URL(attribute('Target') ?? '', `file:///${path}`);
      const kind = attribute('Type')?.split('/').pop();
      links.push({ id: attribute('Id'), kind, path: decodeURI(pathname.slice(1)) });
    },
  });
  return links;
}

function openWorkbook(zip: Zip): { sheets: Sheet[]; read: (sheet: Sheet) => Grid } {
  const path =
    linksOf(zip, '').find(({ kind }) => kind === 'officeDocument')?.path ?? 'xl/workbook.xml';
  const xml = /workbook.*\.xml$/i.test(path) && zip.text(path);
  if (!xml) {
    const message =
      'This is a zip archive, but no xlsx workbook. Unpack it, or save the table as xlsx or CSV.';
    throw new SherwoodError('malformed-file', message);
  }
  const [links, sheets] = [linksOf(zip, path), [] as Sheet[]];
  let is1904 = false;
  walk(xml, {
    open(tag, attribute) {
      if (tag === 'workbookPr') is1904 ||= /^(1|true)$/.test(attribute('date1904') ?? '');
      if (tag !== 'sheet') return;
      const [name = '', id] = [attribute('name'), attribute(':id')];
      const isHidden = /hidden/i.test(attribute('state') ?? '');
      sheets.push({ name, link: links.find((link) => link.id === id), isHidden });
    },
  });
  const part = (wanted: string): string | undefined =>
    zip.text(links.find(({ kind }) => kind === wanted)?.path ?? `xl/${wanted}.xml`);
  const shared = {
    strings: sharedStrings(part('sharedStrings')),
    kinds: styleKinds(part('styles')),
    is1904,
  };
  const read = ({ name, link }: Sheet): Grid => {
    const xml = link && zip.text(link.path);
    if (!xml) throw new Error(`sheet ${JSON.stringify(name)} is missing`);
    return link.kind === 'worksheet' ? readSheet(xml, name, shared) : [];
  };
  return { sheets, read };
}

function* fullRows(grid: Grid): Generator<unknown[]> {
  const length = grid.reduce((width, row) => Math.max(width, row.length), 0);
  for (const row of grid) yield Array.from({ length }, (_, column) => row?.[column]);
}

serve('an Excel workbook', async function* (chunks, { sheet: wanted }, warnings) {
  const file = await wholeFile(chunks, MAX_MEGABYTES);
  const { sheets, read } = openWorkbook(new Zip(file, await crc32Verifier(), MAX_MEGABYTES));
  const names = sheets.map(({ name }) => name);
  const named = sheets[typeof wanted === 'string' ? names.indexOf(wanted) : (wanted ?? 0)];
  if (!named) {
    const finding = `There is no sheet ${JSON.stringify(wanted ?? 0)}. There are ${listed(names)}.`;
    const { message, advice } = advise(finding, ['sheet'], 'Set `sheet` to one of them.');
    throw new SherwoodError('bad-parameter', message, { advice });
  }
  const visible = sheets.filter(({ isHidden }) => !isHidden);
  const [sheet, grid] =
    wanted === undefined && visible.length > 0 ? chooseSheet(visible, read) : [named, read(named)];
  const [name, others] = [JSON.stringify(sheet.name), names.filter((it) => it !== sheet.name)];
  const withOthers = (finding: string): Pick<Warning, 'message' | 'advice'> =>
    others.length > 0
      ? advise(
          `${finding} The workbook also has ${listed(others)}.`,
          ['sheet'],
          'Set `sheet` to read another.',
        )
      : { message: finding };
  if (grid.length === 0) {
    const { message, advice } = withOthers(`Sheet ${name} is empty.`);
    throw new SherwoodError('empty-input', message, { advice });
  }
  if (others.length > 0 && wanted === undefined) {
    const found = withOthers(`Read ${name}, the first visible sheet with a table.`);
    warnings.push({ code: 'other-sheets', ...found, count: others.length });
  }
  yield* gridToCsv(fullRows(grid), {});
});

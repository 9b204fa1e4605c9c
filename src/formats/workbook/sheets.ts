/** A workbook's sheets as its user sees them. The library reads the cells, and the XML says what it leaves out. */
import { strFromU8, strToU8, unzipSync, zipSync } from 'fflate';
import readXlsxFile from 'read-excel-file/universal';
import { dateOf } from '../../data/dates.ts';
import { LIMITS, tooLarge } from '../../data/limits.ts';
import { refuseForeignZip } from '../foreign.ts';
import { checkExtent, columnNumber } from './size.ts';

export interface Sheet {
  readonly name: string;
  readonly isHidden: boolean;
  /** Empty for a tab that holds a chart. */
  readonly cells: readonly (readonly unknown[])[];
  /** From 0. */
  readonly hiddenRows: ReadonlySet<number>;
  isHiddenColumn(index: number): boolean;
}

const SHEET = /worksheets\/[^/]+\.xml$/;
const ISO_CELL = /(<(?:\w+:)?c [^>]*?\bt=")d"/g;
const VALUE =
  /<(?:\w+:)?c [^>]*?\br="([A-Z]+)(\d+)"[^>]*(?<!\/)>(?:<(?:\w+:)?f\b[^>]*>[^<]*(?:<\/[^>]*f>)?)?\s*<(?:\w+:)?v>([^<]+)/g;
const DAYS_TO_1904 = 1462;

/** For each element of a name, a function that gives its attributes. */
const elements = (xml: string, name: string) =>
  Array.from(xml.matchAll(new RegExp(`<(?:\\w+:)?${name}\\s(?:[^>"]|"[^"]*")*>`, 'g')), ([tag]) => {
    return (attribute: string) => new RegExp(`[\\s:]${attribute}=(["'])(.*?)\\1`).exec(tag)?.[2] ?? '';
  });
const isOn = (flag = '') => flag === '1' || flag === 'true';

function unpacked(zip: Uint8Array, source: string) {
  const members: string[] = [];
  let size = 0;
  const parts = unzipSync(zip, {
    filter({ name, originalSize }) {
      size += originalSize;
      if (size > LIMITS.wholeBytes) throw tooLarge(source, LIMITS.wholeBytes, 'byte', 'Save the sheet as CSV.');
      members.push(name);
      return /\.(xml|rels)$/.test(name);
    },
  });
  if (!parts['xl/workbook.xml']) refuseForeignZip(members, source);
  return parts;
}

/** The library rounds times down, misses one spelling of the 1904 epoch, and adds that epoch to times of day. */
function mendDates(cells: unknown[][], xml: string, from1904: boolean): void {
  if (!cells.some((row) => row.some((cell) => cell instanceof Date))) return;
  const dates = Array.from(xml.matchAll(VALUE), ([, letters, row, value]) => ({
    row: cells[Number(row) - 1],
    column: columnNumber(letters) - 1,
    serial: Number(value),
  })).filter(({ row, column }) => row?.[column] instanceof Date);
  // Nobody's data is from 1904, so these columns hold times of day or lengths of time.
  const spans = new Set(dates.filter(({ serial }) => serial < 366).map(({ column }) => column));
  for (const { row, column, serial } of dates)
    row[column] = dateOf(serial + (from1904 && !spans.has(column) ? DAYS_TO_1904 : 0));
}

export async function sheetsOf(zip: Uint8Array<ArrayBuffer>, source: string): Promise<Sheet[]> {
  const parts = unpacked(zip, source);
  const texts = new Map<string, string>();
  for (const name of Object.keys(parts).filter((own) => SHEET.test(own))) {
    const xml = strFromU8(parts[name]);
    checkExtent(xml, source);
    // As text, an ISO date is read like any other. The library would take it in this machine's time zone.
    texts.set(name, xml.replace(ISO_CELL, '$1str"'));
    if (texts.get(name) !== xml) parts[name] = strToU8(texts.get(name) as string);
  }
  const read = await readXlsxFile(zipSync(parts, { level: 0 }).buffer as ArrayBuffer);
  const workbook = strFromU8(parts['xl/workbook.xml']);
  const from1904 = isOn(elements(workbook, 'workbookPr')[0]?.('date1904'));
  const links = elements(strFromU8(parts['xl/_rels/workbook.xml.rels']), 'Relationship');
  return elements(workbook, 'sheet').map((tab, index) => {
    const target = links.find((link) => link('Id') === tab('id'))?.('Target') ?? '';
    const xml = texts.get(target.startsWith('/') ? target.slice(1) : `xl/${target}`) ?? '';
    const { sheet: name, data: cells = [] } = read[index];
    mendDates(cells, xml, from1904);
    const hidden = (kind: string) =>
      (xml.includes('hidden=') ? elements(xml, kind) : []).filter((own) => isOn(own('hidden')));
    const ranges = hidden('col').map((own) => [Number(own('min')), Number(own('max'))]);
    return {
      name,
      isHidden: /hidden/i.test(tab('state')),
      cells,
      hiddenRows: new Set(hidden('row').map((own) => Number(own('r')) - 1)),
      isHiddenColumn: (column) => ranges.some(([min, max]) => min <= column + 1 && column < max),
    };
  });
}

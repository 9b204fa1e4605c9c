/** Excel workbooks. */
import readXlsxFile from 'read-excel-file/universal';
import { InputError } from '../core/errors.ts';
import { listed, quoted } from '../core/words.ts';
import { finderOf } from '../data/names.ts';
import type { Table } from '../data/table.ts';
import type { ReadOptions } from '../options/read.ts';
import type { ByteSource } from './bytes.ts';
import { tableOfGrid } from './grid/grid.ts';
import { isBlank, kindOf } from './grid/profile.ts';
import { checkWorkbookSize } from './workbook-size.ts';

interface Sheet {
  readonly sheet: string;
  readonly data: readonly (readonly unknown[])[];
}

async function sheetsOf(source: ByteSource): Promise<Sheet[]> {
  const zip = await source.whole();
  try {
    checkWorkbookSize(zip, source.name);
    return await readXlsxFile(zip.buffer);
  } catch (error) {
    if (error instanceof InputError) throw error;
    throw new InputError(
      `${source.name} is a zip file but no readable .xlsx workbook. Unpack it, or save it again as .xlsx or CSV.`,
    );
  }
}

/** Covers and notes beside the data are no reason to ask which sheet is meant. */
function likelySheets(sheets: readonly Sheet[]): readonly Sheet[] {
  const filled = (cells: readonly unknown[]) => cells.filter((cell) => !isBlank(cell)).length;
  const isData = (cells: readonly unknown[]) => filled(cells) > 1 && cells.some((cell) => kindOf(cell) === 'number');
  const tables = sheets.filter(({ data }) => data.slice(0, 1000).filter(isData).length > 1);
  return tables.length > 0 ? tables : sheets.filter(({ data }) => data.some(filled));
}

function chooseSheet(sheets: readonly Sheet[], source: string, wanted: ReadOptions['sheet']): Sheet {
  const names = sheets.map(({ sheet }) => sheet);
  if (wanted !== undefined) {
    const [position = Number(wanted) - 1] = typeof wanted === 'string' ? finderOf(names)(wanted) : [];
    if (sheets[position]) return sheets[position];
    throw new InputError(`${source} has no sheet ${quoted(String(wanted))}. Its sheets are ${listed(names)}.`);
  }
  const likely = likelySheets(sheets);
  if (likely.length === 1) return likely[0];
  if (likely.length === 0) throw new InputError(`${source} is empty.`);
  throw new InputError(
    `${source} has data in the sheets ${listed(likely.map(({ sheet }) => sheet))}. Choose one with --sheet.`,
  );
}

export async function readWorkbook(source: ByteSource, options: ReadOptions): Promise<Table> {
  const sheets = await sheetsOf(source);
  const { sheet, data } = chooseSheet(sheets, source.name, options.sheet);
  const name = sheets.length > 1 ? `${source.name} sheet ${quoted(sheet)}` : source.name;
  const notes =
    sheets.length > 1 && options.sheet === undefined ? [`Read the sheet ${quoted(sheet)}; --sheet changes that.`] : [];
  return tableOfGrid(name, data, { ...options, delimiter: undefined, unit: 'row', notes });
}

/** Excel workbooks. */
import { InputError } from '../../core/errors.ts';
import { counted, listed, quoted } from '../../core/words.ts';
import { finderOf } from '../../data/names.ts';
import type { Table } from '../../data/table.ts';
import type { ReadOptions } from '../../options/read.ts';
import type { ByteSource } from '../bytes.ts';
import { tableOfGrid } from '../grid/grid.ts';
import { isBlank, kindOf } from '../grid/profile.ts';
import { type Sheet, sheetsOf } from './sheets.ts';

const filled = (cells: readonly unknown[]) => cells.filter((cell) => !isBlank(cell)).length;
const namesOf = (sheets: readonly Sheet[]) => sheets.map(({ name }) => name);

/** Covers and notes beside the data are no reason to ask which sheet is meant. */
function likelySheets(sheets: readonly Sheet[]): readonly Sheet[] {
  const isData = (cells: readonly unknown[]) => filled(cells) > 1 && cells.some((cell) => kindOf(cell) === 'number');
  const tables = sheets.filter(({ cells }) => cells.slice(0, 1000).filter(isData).length > 1);
  return tables.length > 0 ? tables : sheets.filter(({ cells }) => cells.some(filled));
}

/** Positions count the tabs that show. A hidden sheet is read when it is named. */
function chooseSheet(sheets: readonly Sheet[], source: string, { sheet: wanted, withHidden }: ReadOptions): Sheet {
  const tabs = sheets.filter(({ isHidden }) => withHidden || !isHidden);
  if (wanted !== undefined) {
    const [named] = typeof wanted === 'string' ? finderOf(namesOf(sheets))(wanted) : [];
    const found = sheets[named] ?? tabs[Number(wanted) - 1];
    if (found) return found;
    throw new InputError(`${source} has no sheet ${quoted(String(wanted))}. Its sheets are ${listed(namesOf(tabs))}.`);
  }
  const likely = likelySheets(tabs);
  if (likely.length === 1) return likely[0];
  if (likely.length > 1)
    throw new InputError(`${source} has data in the sheets ${listed(namesOf(likely))}. Choose one with --sheet.`);
  const hint = tabs.length < sheets.length ? ' Add --with-hidden to read its hidden sheets.' : '';
  throw new InputError(`${source} is empty.${hint}`);
}

/** The cells that show, with nothing in place of a hidden row, and a note on the rest. */
function visiblePart({ cells, hiddenRows, isHiddenColumn }: Sheet) {
  const shown = (cells[0] ?? []).map((_, column) => !isHiddenColumn(column));
  const counts = {
    row: [...hiddenRows].filter((row) => filled(cells[row] ?? []) > 0).length,
    column: shown.filter((shows, column) => !shows && cells.some((row) => !isBlank(row[column]))).length,
  };
  const left = Object.entries(counts).flatMap(([noun, count]) => (count > 0 ? counted(count, `hidden ${noun}`) : []));
  return {
    cells: cells.map((row, at) => (hiddenRows.has(at) ? undefined : row.filter((_, column) => shown[column]))),
    notes: left.length > 0 ? [`Left out ${left.join(' and ')}; --with-hidden changes that.`] : [],
  };
}

export async function readWorkbook(source: ByteSource, options: ReadOptions): Promise<Table> {
  const sheets = await sheetsOf(await source.whole(), source.name).catch((error) => {
    if (error instanceof InputError) throw error;
    throw new InputError(
      `${source.name} is a zip file but no readable .xlsx workbook. Unpack it, or save it again as .xlsx or CSV.`,
    );
  });
  const sheet = chooseSheet(sheets, source.name, options);
  const name = sheets.length > 1 ? `${source.name} sheet ${quoted(sheet.name)}` : source.name;
  const { cells, notes } = options.withHidden ? { cells: sheet.cells, notes: [] as string[] } : visiblePart(sheet);
  if (sheets.length > 1 && options.sheet === undefined)
    notes.unshift(`Read the sheet ${quoted(sheet.name)}; --sheet changes that.`);
  return tableOfGrid(name, cells, { ...options, delimiter: undefined, unit: 'row', notes });
}

/** A small workbook can unpack to a vast one, so its size is checked before it is read. */
import { InputError } from '../../core/errors.ts';
import { counted } from '../../core/words.ts';
import { LIMITS } from '../../data/limits.ts';

const FILLED_CELL = /<(?:\w+:)?c [^>]*?\br="([A-Z]+)(\d+)"[^>]*(?<!\/)>/g;

export const columnNumber = (letters: string) =>
  [...letters].reduce((number, own) => 26 * number + own.charCodeAt(0) - 64, 0);

/** The reader holds the whole rectangle from A1 to the last filled row and column. */
export function checkExtent(sheet: string, source: string): void {
  let [lowest, widest] = [
    { cell: '', row: 0 },
    { cell: '', letters: '' },
  ];
  for (const [, letters, row] of sheet.matchAll(FILLED_CELL)) {
    if (Number(row) > lowest.row) lowest = { cell: letters + row, row: Number(row) };
    const longer = letters.length - widest.letters.length;
    if (longer > 0 || (longer === 0 && letters > widest.letters)) widest = { cell: letters + row, letters };
  }
  if (lowest.row * columnNumber(widest.letters) <= LIMITS.sheetCells) return;
  const cells = [...new Set([widest.cell, lowest.cell])].join(' and ');
  throw new InputError(
    `${source} has a sheet that reaches to ${cells}, and ${counted(LIMITS.sheetCells, 'cell')} are the most that tightfit reads. Delete what lies far outside the table, or save the sheet as CSV.`,
  );
}

/** Finds the table in a file: it is the long run of like rows, and its names are the nearest fitting row above. */
import { hasNames, hasNumbersForNames, headerOfWords, isWideEnough, nearestNames, withRowNumbers } from './header.ts';
import { listedNames, namesWithin, withoutSpareNames } from './names.ts';
import { filledCount, type GridRow, hasNoNumber, lineOf, type Profile, textOf, usedLength } from './profile.ts';
import { isUnitsRow } from './units.ts';

export interface Layout {
  /** Absent if no row names the columns. */
  readonly header?: GridRow;
  /** The rows between the header and the data. */
  readonly under: readonly GridRow[];
  /** The first position that may hold data. */
  readonly start: number;
}

/** Fewer rows that start with a word may as well be data with a fault. */
const FEWEST_SETTINGS = 3;

function isClearlyData(profile: Profile, row: GridRow): boolean {
  const { numbers, words } = profile.count(row);
  return words === 0 && 2 * numbers > profile.numeric.size && profile.fits(row) && !profile.isComment(row);
}

/** Whether a blank line or one of another form lies over the row at `at`. */
const isSetApart = (profile: Profile, at: number): boolean => {
  const [upper, row] = [profile.rows[at - 1], profile.rows[at]];
  return (
    upper.position + 1 < row.position || filledCount(upper) === 1 || !profile.fits(upper) || profile.isComment(upper)
  );
};

/** The first row that is clearly data. Numbers above the run's own header are not, if they are few and set apart. */
function firstClearRow(profile: Profile): number {
  const { rows, run } = profile;
  const isClear = (row: GridRow) => isClearlyData(profile, row);
  const first = rows.findIndex(isClear);
  const beforeRun = rows.slice(0, Math.max(0, rows.indexOf(run[0])));
  if (first < 0 || first >= beforeRun.length || profile.used < 2) return first;
  const from = beforeRun.findLastIndex(isClear) + 1;
  const header = nearestNames(profile, beforeRun.slice(from));
  const at = rows.findIndex(({ position }) => position === header?.position);
  if (at < 0 || rows.slice(0, first).some((row) => lineOf(row) === lineOf(rows[at]))) return first;
  const earlier = beforeRun.filter((row) => isClear(row) && !profile.isLabelled(row)).length;
  const clearBelow = rows.findIndex((row, own) => own > at && isClear(row));
  const isAside = earlier === 0 || (isSetApart(profile, at) && 2 * earlier <= run.length);
  return isAside ? Math.max(first, clearBelow) : first;
}

/** Rows with a fault or a gap may come before the first that is clearly data. */
function firstOfData(profile: Profile, clear: number): number {
  let at = clear;
  for (; at > 0; at--) {
    const row = profile.rows[at - 1];
    const { numbers, words } = profile.count(row);
    const isData = numbers > 0 ? numbers >= words : words === 0 && filledCount(row) > 1 && profile.fits(row);
    if (!isData || profile.isComment(row) || profile.isSetting(row)) break;
    if (profile.isLabelled(row) && (!profile.fits(row) || profile.rows[at].position > row.position + 1)) break;
  }
  return at;
}

/** Whether these rows are a list of keys with their values, and so no start of a table. */
function areSettings(profile: Profile, rows: readonly GridRow[]): boolean {
  const keys = rows.filter((row) => profile.isLabelled(row) && !hasNoNumber(row)).map(({ cells }) => textOf(cells[0]));
  return keys.length >= FEWEST_SETTINGS && new Set(keys).size === keys.length;
}

/** A row of words directly over the data that has another width: a header that does not fit, which is then reported. */
function misfit(profile: Profile, row?: GridRow): GridRow | undefined {
  if (!row || profile.fits(row) || filledCount(row) < 2 || !hasNoNumber(row)) return undefined;
  if (profile.isComment(row) || profile.isSetting(row)) return undefined;
  // Blanks cut every title into cells.
  return !profile.hasBlanks || usedLength(row) + 1 === profile.used ? row : undefined;
}

function findHeader(profile: Profile, first: number, top: number): GridRow | undefined {
  const { rows } = profile;
  const above = rows.slice(0, first);
  // A row whose categories come again is more likely data with a stray word.
  const fresh = above.findLastIndex((row) => hasNames(profile, row) && !profile.recurrences(row).some(Boolean));
  const isStray = (row: GridRow, at: number) => at > fresh && fresh >= 0 && hasNames(profile, row);
  const names = nearestNames(
    profile,
    above.filter((row, at) => !isStray(row, at)),
  );
  const between = above.filter(({ position }) => position > (names?.position ?? 0));
  const isPlain = names && rows.some((row) => row.position === names.position && !profile.isComment(row));
  // The last setting with a word for its value looks like a header, but a marker does not follow one.
  const endsList =
    between.some((row) => filledCount(row) === 1 && hasNoNumber(row) && !profile.isComment(row)) &&
    areSettings(profile, above);
  const isSetting = top > 0 && isSetApart(profile, top) && (endsList || areSettings(profile, between));
  if (isPlain && !isSetting) return names;
  if (hasNumbersForNames(profile, rows[top]) && !(names && profile.count(rows[top]).numbers === 1)) return rows[top];
  return isPlain ? undefined : (names ?? misfit(profile, rows[top - 1]));
}

/** The rows under the header that belong to it. One of plain words, alone, may as well be a faulty row of data. */
function rowsUnder(profile: Profile, header: GridRow): GridRow[] {
  const below = profile.rows.filter(({ position }) => position > header.position);
  const trimmed = (row: GridRow) => ({ ...row, cells: row.cells.slice(0, profile.used) });
  const isUnits = (row: GridRow) => isUnitsRow(profile, row === below[0] ? trimmed(row) : row);
  const isAside = (row: GridRow) => profile.isComment(row) || profile.isSetting(row) || profile.isProse(row);
  const isWords = (row: GridRow) =>
    profile.count(row).words > 1 && hasNoNumber(row) && !profile.recurrences(row).some(Boolean);
  const end = below.findIndex((row) => !isUnits(row) && !isAside(row) && !isWords(row));
  const under = below.slice(0, Math.max(0, end));
  const lines = under.filter((row) => !isAside(row));
  const describes = ({ cells }: GridRow) => profile.used > 2 && cells.some((cell) => /[\s/([]/.test(textOf(cell)));
  const isAmbiguous = lines.length === 1 && !isUnits(lines[0]) && !describes(lines[0]);
  return isAmbiguous ? under.slice(0, under.indexOf(lines[0])) : under;
}

/** Under a title, numbers in lines of their own or in much longer ones are counts and settings. */
function startWithoutHeader(profile: Profile, top: number): number {
  const rows = profile.rows.slice(top);
  const isApart = (row: GridRow) =>
    !profile.fits(row) && (usedLength(row) === 1 || Math.abs(usedLength(row) - profile.used) > 1);
  const fitting = rows.findIndex((row) => !isApart(row));
  const count = top > 0 ? Math.max(0, fitting) : 0;
  // A single one that does not start with a whole number may as well be a row that was cut short.
  return rows[count > 1 || /^\d+$/.test(textOf(rows[0].cells[0])) ? count : 0].position;
}

/** `given` is the header's position, or 0 for none. */
export function findLayout(profile: Profile, given?: number): Layout {
  const { rows } = profile;
  const first = firstClearRow(profile);
  const firstWide = () => rows.findIndex((row) => isWideEnough(profile, row) && !profile.isComment(row));
  const top = first < 0 ? Math.max(0, firstWide()) : firstOfData(profile, first);
  const found = () =>
    first < 0 ? (listedNames(profile, rows) ?? headerOfWords(profile)) : findHeader(profile, first, top);
  const named = (row?: GridRow) =>
    row &&
    ((profile.fits(row) && !profile.isComment(row) ? row : namesWithin(profile, row)) ??
      withoutSpareNames(profile, row, rows[1]));
  const header = given === undefined ? found() : named(rows.find(({ position }) => position === given));
  if (!header) return { under: [], start: startWithoutHeader(profile, top) };
  const under = rowsUnder(profile, header);
  return { header: withRowNumbers(profile, header), under, start: (under.at(-1) ?? header).position + 1 };
}

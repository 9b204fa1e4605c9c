/** Tells which of the rows above the data names the columns. */
import { isStrictlyOrdered } from '../../core/arrays.ts';
import { listedNames, namesWithin, withoutSpareNames } from './names.ts';
import { filledCount, type GridRow, hasNoNumber, isBlank, type Profile, textOf, usedLength } from './profile.ts';
import { isUnitsRow } from './units.ts';

/** Lines of prose that may lie between the names and the data. */
const MOST_PROSE = 2;
/** Further up, a comment with as many words as there are columns has them by chance. */
const NEAREST_COMMENTS = 4;

/** A title has one cell. A header has more, unless the only other column is an index with no name. */
export const isWideEnough = (profile: Profile, row: GridRow): boolean =>
  filledCount(row) > 1 ||
  profile.rows.every((other) => filledCount(other) === 1) ||
  (profile.used === 2 && isBlank(row.cells[0]));

export function hasNames(profile: Profile, row: GridRow): boolean {
  const { numbers, words } = profile.count(row);
  return words > numbers && profile.fits(row) && isWideEnough(profile, row) && !profile.isComment(row);
}

/** Wavelengths, years, or the 0, 1, 2, … of a frame whose columns were never named. */
export function hasNumbersForNames(profile: Profile, row: GridRow): boolean {
  const { numbers, words } = profile.count(row);
  if (!profile.fits(row) || !isWideEnough(profile, row)) return false;
  const texts = row.cells.slice(0, profile.used).map(textOf);
  const counted = texts.slice(Number(texts[0] === ''));
  if (counted.length > 2 && counted.every((text, index) => text === String(index))) {
    // Among rows of whole numbers it could as well be data.
    const others = profile.rows.filter((other) => other.position > row.position);
    return others.some(({ cells }) => cells.some((cell) => /[^\d\s-]/.test(textOf(cell))));
  }
  const values = texts.map((text) => Number.parseFloat(text)).filter(Number.isFinite);
  const ordered = isStrictlyOrdered(values);
  // A word that starts like a number is a faulty one.
  if (words > 0 && [...profile.numeric].every((index) => /^[-+.]?\d/.test(texts[index]))) return false;
  if (words > 0) return words >= numbers || (ordered && (values.length > 3 || values.every(Number.isInteger)));
  const recurs = profile.recurrences(row);
  const next = profile.rows.find(({ position }) => position > row.position);
  const wordsAreNames = recurs.length > 0 && !recurs.some(Boolean) && next && profile.recurrences(next).every(Boolean);
  return values.length > 5 && ordered && Boolean(wordsAreNames);
}

/** Of two rows of words, the lower may be a further line of the header or a faulty row of data. */
function isHeaderOver(profile: Profile, upper: GridRow, lower: GridRow): boolean {
  if (!hasNames(profile, upper) || filledCount(upper) < filledCount(lower)) return false;
  if (isUnitsRow(profile, lower) || profile.recurrences(lower).some(Boolean)) return true;
  const isSpaced = ({ cells }: GridRow) => String(cells[1]).startsWith(' ');
  const isTitle =
    (profile.used === 1 && /\s/.test(textOf(upper.cells[0]))) ||
    textOf(upper.cells[0]).endsWith(':') ||
    (isSpaced(upper) && !isSpaced(lower));
  return !isTitle && upper.position + 1 === lower.position;
}

/** The names among the rows of words that end at `last`. */
function namesOfBlock(profile: Profile, rows: readonly GridRow[], last: number): GridRow {
  let top = last;
  while (top > 0 && isHeaderOver(profile, rows[top - 1], rows[top])) top--;
  const block = rows.slice(top, last + 1);
  const over = rows[top - 1]?.position === rows[top].position - 1 ? rows[top - 1] : undefined;
  const isRepetitive = ({ cells }: GridRow) =>
    new Set(cells.map(textOf).filter(Boolean)).size < cells.filter(textOf).length;
  const units = block.findIndex((row, at) => at > 0 && isUnitsRow(profile, row));
  if (over && isUnitsRow(profile, block[0])) {
    // Units may be all that a comment's header leaves, or lie under the numbers of an instrument's channels.
    const within = profile.isComment(over) && namesWithin(profile, over);
    if (within && filledCount(within) > 2) return within;
    if (isRepetitive(block[0]) && profile.fits(over) && !profile.isComment(over)) return over;
  }
  // Names of groups repeat. In two columns, the upper rows may be settings, each a key and a value.
  if (profile.used !== 2) return block.find((row) => !isRepetitive(row) && filledCount(row) > 1) ?? block[0];
  if (units > 0) return block[units - 1];
  const areSettings = block.length > 2 || (over && profile.isLabelled(over) && filledCount(over) === 2);
  return areSettings && !profile.recurrences(rows[last]).some(Boolean) ? rows[last] : block[0];
}

/** The nearest fitting line of `above`, which ends where the data begins. A plain row is preferred to a comment. */
export function nearestNames(profile: Profile, above: readonly GridRow[]): GridRow | undefined {
  const listed = listedNames(profile, above);
  if (listed) return listed;
  const rows = above.map((row, at) => {
    const over = at > 0 && withoutSpareNames(profile, above[at - 1], row) !== above[at - 1];
    return over ? { ...row, cells: row.cells.slice(0, profile.used) } : withoutSpareNames(profile, row, above[at + 1]);
  });
  let comment: GridRow | undefined;
  for (let at = rows.length - 1, prose = 0; at >= 0 && prose <= MOST_PROSE; at--) {
    const row = rows[at];
    const isComment = profile.isComment(row);
    const within = isComment || row.problem || !profile.fits(row) ? namesWithin(profile, row) : undefined;
    if (isComment) {
      const isNear = rows.length - at <= NEAREST_COMMENTS;
      if (within && isNear && (!comment || isUnitsRow(profile, comment))) comment = within;
    } else if (within) return comment && prose > 0 ? comment : within;
    else if (hasNames(profile, row) && !(textOf(row.cells[0]).endsWith(':') && at > 0))
      return comment && prose > 0 ? comment : namesOfBlock(profile, rows, at);
    else if (!profile.isSetting(row) && !profile.fits(row) && (hasNoNumber(row) || profile.isProse(row))) prose++;
    if (prose > 0 && rows[at - 1]?.position < row.position - 1) break;
  }
  return comment;
}

/** The header of a table with no numbers. */
export function headerOfWords(profile: Profile): GridRow | undefined {
  const { rows } = profile;
  const top = rows.find((row) => profile.fits(row) && isWideEnough(profile, row) && !profile.isComment(row)) ?? rows[0];
  const { numbers, words } = profile.count(top);
  if (numbers > words) return hasNumbersForNames(profile, top) ? top : undefined;
  const recurs = profile.recurrences(top);
  return 2 * recurs.filter(Boolean).length > recurs.length && rows.length > 2 && !isRepeated(profile, top)
    ? undefined
    : top;
}

/** Files that were joined each bring their header. */
const isRepeated = ({ rows }: Profile, row: GridRow): boolean =>
  rows.filter(({ cells }) => cells[0] === row.cells[0]).length ===
    rows.filter(({ cells }) => String(cells) === String(row.cells)).length &&
  new Set(row.cells).size === row.cells.length;

/** R leaves out the name of its column of row numbers. */
export function withRowNumbers(profile: Profile, header: GridRow): GridRow {
  const body = profile.rows.filter(({ position }) => position > header.position);
  const isShort = usedLength(header) + 1 === profile.used && header.cells.length + 1 === profile.width;
  const areNumbered = body.length > 2 && body.every(({ cells }, index) => textOf(cells[0]) === String(index + 1));
  return isShort && areNumbered ? { ...header, cells: ['', ...header.cells] } : header;
}

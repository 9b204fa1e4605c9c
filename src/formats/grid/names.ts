/** Names that are not simply the cells of a row: they are in a comment, are cut in another way, or have a line each. */
import { filledCount, type GridRow, kindOf, lineOf, type Profile, textOf, usedLength } from './profile.ts';
import { SETTING } from './run.ts';

/** What may stand before the first name: a comment's mark, `Data:` or `VARIABLES =`. */
const MARK = /^([#%!;*]+|\/\/+)\s*(?=\S)/;
const KEY = /^\w+ *[:=]\s*/;
const REMARKS = /^(comments?|notes?|remarks?)$/i;
const LISTED = /^\W*(?:attribute\s+(?:'([^']+)'|"([^"]+)"|(\S+))\s|col(?:umn)?\.? *\d+ *[:=]\s*(.+))/i;

/** The ways to cut a line into names that may hold blanks, where blanks also separate the cells of the data. */
const cutsOf = (line: string): string[][] => [
  line.split(/\s+/),
  line.split(/\s{2,}|\t/),
  line.split(/\s+(?![\s([])(?![^([]*[)\]])/),
  line.split(/\s*,\s*/),
];

/** A line cut where the columns of padded data all end, or all begin. Nothing if that would cut through a word. */
function aligned({ run }: Profile, { text = '' }: GridRow): string[] {
  const cells = [...(run[0]?.text?.includes('  ') ? run[0].text : '').matchAll(/\S+/g)];
  const line = text.trimEnd();
  const ends = cells.map((cell) => cell.index + cell[0].length);
  const starts = cells.map(({ index }) => index);
  const endsFit = ends.at(-1) === line.length && ends.every((at) => /^\S(\s|$)/.test(line.slice(at - 1)));
  // Many a title has a word that starts over a second column.
  const startsFit = cells.length > 2 && starts.slice(1).every((at) => /^\s\S/.test(line.slice(at - 1)));
  const cuts = endsFit ? ends.slice(0, -1) : startsFit ? starts.slice(1) : undefined;
  return cuts ? [0, ...cuts].map((from, at) => line.slice(from, cuts[at]).trim().replace(MARK, '')) : [];
}

/** The names in a row that is a comment or does not fit the table, if it has one for each column. */
export function namesWithin(profile: Profile, row: GridRow): GridRow | undefined {
  const line = lineOf(row);
  const [first, ...others] = row.cells.map(textOf);
  const bare = line.replace(MARK, '');
  const quotes = Array.from(bare.matchAll(/"([^"]*)"/g), ([, name]) => name);
  if (bare === line && profile.isComment(row)) return undefined;
  // After a key, anything but single words is more likely a value.
  const cuts = KEY.test(bare) ? [bare.replace(KEY, '').split(/\s+/)] : SETTING.test(line) ? [] : cutsOf(bare);
  const candidates = [
    /^([#%/!]+|\w+:)$/.test(first) && others.length === profile.used && others,
    quotes.length > 1 && quotes,
    ...(profile.hasBlanks ? [...cuts, aligned(profile, row)] : []),
    bare !== line && !KEY.test(bare) && [first.replace(MARK, ''), ...others],
  ];
  return candidates
    .flatMap((cells) => (cells && !/[:=]$/.test(cells[0]) ? { position: row.position, cells } : []))
    .find(
      (own) => profile.fits(own) && filledCount(own) >= Math.min(2, profile.used) && profile.count(own).numbers === 0,
    );
}

/** The names of lines such as ARFF's `@attribute load real` or `# Column 2: flux`, if there is one for each column. */
export function listedNames(profile: Profile, above: readonly GridRow[]): GridRow | undefined {
  const listed = above.flatMap((row) => {
    const name = LISTED.exec(lineOf(row))?.slice(1).find(Boolean);
    return name ? { ...row, name } : [];
  });
  if (listed.length === 0 || listed.length !== profile.used) return undefined;
  return { position: listed[listed.length - 1].position, cells: listed.map(({ name }) => name) };
}

/**
 * A header less the names past the table's last column, where they are accounted for: as a column for comments, or as
 * settings whose values are in the row `under`. Any other spare name may mean that a column is missing.
 */
export function withoutSpareNames(profile: Profile, row: GridRow, under?: GridRow): GridRow {
  const spare = row.cells.slice(profile.used, usedLength(row));
  const isSpare = (name: unknown, at: number) =>
    REMARKS.test(textOf(name)) ||
    (kindOf(under?.cells[0]) === 'word' && kindOf(under?.cells[profile.used + at]) === 'number');
  return spare.length > 0 && spare.every(isSpare) ? { ...row, cells: row.cells.slice(0, profile.used) } : row;
}

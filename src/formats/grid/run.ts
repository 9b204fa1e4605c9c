/** What can be told of lines before it is known how they are cut into cells. */

/** A spreadsheet's #N/A and #DIV/0! are cells, not comments. */
export const COMMENT = /^(#(?!N\/?A\b|[A-Z/0]+[!?])|[%!@]|\/\/|[;*](?=\s|$))/;
/** The start of a rule or a marker: `-----`, `***End***`, `[Data]`. */
export const DECORATION = /^([-=*_~<>+]{3}|\[[^\]]*\]$)/;
/** A key of words, with no number among them, and then its value. */
export const SETTING = /^[\p{L}_](?:[^:=,;\t ]| (?![-+.\d]))*[:=]/u;

const SHORTEST_RUN = 3;
const SAMPLE_CHARACTERS = 300;
const LIKE_A_NUMBER = /^["(]?[-+−]?[.,]?\d/;
const NEITHER = /^"?(NA|N\/A|NaN|null|\?|)"?$/i;

/** The order of a line's numbers and words, such as `wn`, and the share of numbers. */
function outlineOf(line: string): { order: string; share: number } {
  let [order, numbers, all] = ['', 0, 0];
  for (const token of line.slice(0, SAMPLE_CHARACTERS).split(/[\s,;|]+/)) {
    const kind = LIKE_A_NUMBER.test(token) ? 'n' : NEITHER.test(token) ? '' : 'w';
    if (!order.endsWith(kind)) order += kind;
    numbers += Number(kind === 'n');
    all += kind.length;
  }
  return { order, share: all && numbers / all };
}

/**
 * The longest run of lines that have numbers and words in the same order, or none if it is very short. A line counts for more
 * the fuller it is of numbers, so that a long list of settings does not pass for the table.
 */
export function longestRun<Line>(lines: readonly Line[], textOf: (line: Line) => string): Line[] {
  let best = { start: 0, end: 0, score: 0 };
  let [start, score, last] = [0, 0, ''];
  for (const [at, line] of lines.entries()) {
    const { order, share } = outlineOf(textOf(line));
    if (order !== last) [start, score, last] = [at, 0, order];
    score += share ** 3;
    if (at + 1 - start >= SHORTEST_RUN && score > 0 && score >= best.score) best = { start, end: at + 1, score };
  }
  return lines.slice(best.start, best.end);
}

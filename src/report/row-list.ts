/** Single rows, by their place in the source and with their values. */
import { indices, largest, sum } from '../core/arrays.ts';
import { percent } from '../core/words.ts';
import type { Encoding } from '../data/encoding.ts';
import type { RawColumns } from '../data/match.ts';
import { LONG_CELL, PAPER } from './chart/sizes.ts';
import { type Html, html, note, table, wrappingOf } from './page.ts';
import { cellText, errorText, figureWithin, textWidth } from './text.ts';
import { chosenClasses, errorsOf, type Sample, type View } from './view.ts';

/** More inputs than this do not fit a screen. */
export const MOST_INPUTS = 8;

type Column = readonly [head: string, cells: readonly string[]];

/** The least width of a text in a cell, on paper. */
function leastWidth(text: string): number {
  const wrapping = wrappingOf(text);
  if (wrapping === 'long') return LONG_CELL * PAPER.font;
  const unbroken = wrapping === 'figure' ? [text] : text.split(' ');
  return PAPER.font + Math.max(...unbroken.map((part) => textWidth(part, PAPER.font)));
}

const widthOf = ([head, cells]: Column) => largest([head, ...cells].map(leastWidth));

interface Inputs {
  readonly encoding: Encoding;
  readonly values: RawColumns;
  /** The positions of the inputs, the most influential first. */
  readonly ranked: readonly number[];
  readonly rows: readonly number[];
}

/** A table of the given columns, and of as many of the inputs' as a sheet of paper has room for. */
export function fittedTable(
  own: readonly Column[],
  { encoding, values, ranked, rows }: Inputs,
  isInputFirst = false,
): Html {
  const all = ranked.length;
  const inputs = ranked.slice(0, MOST_INPUTS).map((position): Column => {
    const input = encoding.inputs[position];
    return [input.name, rows.map((row) => cellText(input, values[position][row]))];
  });
  const widths = [...own, ...inputs].map(widthOf);
  const shown = inputs.filter((_, at) => sum(widths.slice(0, own.length + at + 1)) <= PAPER.width);
  const columns = isInputFirst ? [...shown, ...own] : [...own, ...shown];
  const lines = own[0][1].map((_, row) => columns.map(([, cells]) => cells[row]));
  const only = shown.length < all && note(`Of the ${all} inputs, the ${shown.length} that matter most are shown.`);
  return html`${table(
    columns.map(([head]) => head),
    lines,
  )}${only}`;
}

function outcomeColumns(
  { encoding, relative }: View,
  sample: Sample,
  target: number,
  rows: readonly number[],
): Column[] {
  const [actual, { predicted }] = [sample.targets[target], sample];
  if (encoding.output.task === 'classify') {
    const [{ classes }, chosen] = [encoding.output, chosenClasses(sample)];
    const labelled = (index: number, row: number) =>
      `${classes[index]} (${percent(Number(predicted[index][row].toFixed(3)))})`;
    return [
      ['Actual (probability)', rows.map((row) => labelled(actual[row], row))],
      ['Predicted (probability)', rows.map((row) => labelled(chosen[row], row))],
    ];
  }
  const [errors, misses] = [errorsOf(sample, target, relative), errorsOf(sample, target, false)];
  return [
    ['Actual', rows.map((row) => figureWithin(actual[row], misses[row] / 10, 6))],
    ['Predicted', rows.map((row) => figureWithin(predicted[target][row], misses[row] / 10))],
    ['Error', rows.map((row) => errorText(errors[row], relative))],
  ];
}

/** `ranked` has the positions of the inputs, the most influential first. */
export function rowList(
  view: View,
  sample: Sample,
  target: number,
  rows: readonly number[],
  ranked: readonly number[],
): Html {
  return fittedTable(
    [['Place', rows.map((row) => sample.placeOf(row))], ...outcomeColumns(view, sample, target, rows)],
    { encoding: view.encoding, values: sample.inputs, ranked, rows },
  );
}

/** The rows, from the one that the model misses most. */
export function worstFirst({ encoding, relative }: View, sample: Sample, target: number): number[] {
  const badness =
    encoding.output.task === 'classify'
      ? Float64Array.from(sample.targets[0], (index, row) => -sample.predicted[index][row])
      : errorsOf(sample, target, relative).map(Math.abs);
  return Array.from(indices(sample.rows).sort((a, b) => badness[b] - badness[a]));
}

/** A workbook with live formulas. Each case is one row, so that a row can be filled down. */
import { sum } from '../../core/arrays.ts';
import type { InputEncoding } from '../../data/encoding.ts';
import type { Case } from '../cases.ts';
import { namesOf, rangesOf } from '../columns.ts';
import { equationsOf } from '../equations.ts';
import { cellAt, Formulas, ROW, WEIGHTS } from '../excel/formulas.ts';
import { type Cell, columnName, MOST_ROWS, type Style, type Worksheet, workbookOf } from '../excel/workbook.ts';
import type { Job, Written } from '../language.ts';

const CATEGORIES = 'Categories';
/** Rows, from 1. */
const [LOWEST, HIGHEST, NAMES] = [4, 5, 6];
/** Column A holds labels. */
const FIRST_INPUT = 1;
/** A large model gets fewer example rows, to keep within this many characters of formulas. */
const EXAMPLE_CHARACTERS = 2e6;

const USAGE = [
  'Type or paste inputs into the yellow cells, one case in each row.',
  'For more rows, select from the first green cell to the end of the grey working (Ctrl+Shift+Right), and fill down.',
];
const ON_A_SHEET =
  'In this workbook a category is its name, an empty cell is a missing input, and #N/A stands for NaN.';

const inputStyle = (input: InputEncoding): Style =>
  input.kind === 'category' ? 'textInput' : input.date ? 'dateInput' : 'input';
const widthOf = (texts: readonly string[]) =>
  texts.reduce((most, { length }) => Math.min(40, Math.max(most, length + 3)), 13);

/** The sheet of categories has the same columns as the inputs. */
const listOf = (column: number, count: number) =>
  `${CATEGORIES}!$${columnName(column)}$2:$${columnName(column)}$${count + 1}`;

/** An input as a number. An empty cell is missing, and text that is no number or category is an error. */
function asNumber(input: InputEncoding, position: number): string {
  const cell = cellAt(FIRST_INPUT + position);
  // MATCH alone would take * and ? for wildcards. SUMPRODUCT makes EXACT run over the whole list.
  const value =
    input.kind === 'category'
      ? `IFERROR(SUMPRODUCT(MATCH(TRUE,EXACT(${listOf(position, input.categories.length)},${cell}),0))-1,#VALUE!)`
      : `IF(ISNUMBER(${cell}),${cell},#VALUE!)`;
  return `IF(${cell}="",NA(),${value})`;
}

/** Says whether a row's inputs are usable and within the trained ranges. */
function checkFormula(inputs: number, firstOutput: number, unfilled: string): string {
  const [first, last] = [columnName(FIRST_INPUT), columnName(FIRST_INPUT + inputs - 1)];
  const [own, lowest, highest] = [ROW, `$${LOWEST}`, `$${HIGHEST}`].map((row) => `${first}${row}:${last}${row}`);
  const outside = `SUMPRODUCT(ISNUMBER(${own})*ISNUMBER(${lowest})*((${own}<${lowest})+(${own}>${highest})))`;
  const fault = `IF(${unfilled},"fill the grey too",IF(ISNA(${cellAt(firstOutput)}),"missing input","bad input"))`;
  return `IF(ISERROR(${cellAt(firstOutput)}),${fault},IF(${outside}>0,"out of range","ok"))`;
}

export function write({ encoding, operations, header, cases }: Job): Written {
  const [{ inputs, output }, names, ranges] = [encoding, namesOf(encoding), rangesOf(encoding)];
  const firstOutput = FIRST_INPUT + inputs.length;
  const checkColumn = firstOutput + names.outputs.length;
  const formulas = new Formulas(checkColumn + 1);
  for (const [i, input] of inputs.entries()) formulas.addColumn(`in${i + 1}`, asNumber(input, i));
  const outputs = equationsOf(operations, { define: (name, value) => formulas.define(name, value) }).map((value, j) =>
    formulas.formulaOf(`out${j + 1}`, value),
  );

  // An empty cell counts as 0, so outputs that were filled down without their working would look right.
  const unfilled = `ISBLANK(${cellAt(checkColumn + formulas.columns.length)})`;

  function example(own: Case, index: number): (Cell | undefined)[] {
    const live = (formula: string) => formula.replaceAll(ROW, String(NAMES + 1 + index));
    const shown = (input: InputEncoding, value: number) =>
      input.kind === 'category' ? input.categories[value] : value;
    return [
      undefined,
      ...inputs.map((input, i) => ({ value: shown(input, own.inputs[i]), style: inputStyle(input) })),
      ...outputs.map(
        (formula, j): Cell => ({
          formula: live(`IF(${unfilled},NA(),${formula})`),
          value: own.outputs[j],
          style: 'output',
        }),
      ),
      { formula: live(checkFormula(inputs.length, firstOutput, unfilled)), value: 'ok', style: 'check' },
      ...formulas.columns.map(({ formula }): Cell => ({ formula: live(formula), style: 'note' })),
    ];
  }
  const limits = (label: string, end: 'min' | 'max'): (Cell | undefined)[] => [
    { value: label, style: 'note' },
    ...inputs.map((input): Cell | undefined =>
      input.kind === 'number' ? { value: input[end], style: input.date ? 'dateNote' : 'note' } : undefined,
    ),
    ...ranges.outputs.map((range): Cell => ({ value: range[end], style: 'note' })),
  ];
  const bands = new Array<Cell | undefined>(checkColumn + 2);
  bands[FIRST_INPUT] = { value: 'Inputs', style: 'title' };
  bands[firstOutput] = { value: output.task === 'regress' ? 'Outputs' : 'Probabilities', style: 'title' };
  bands[checkColumn + 1] = { value: 'Working', style: 'note' };
  const headings = ['', ...names.inputs, ...names.outputs, 'Check', ...formulas.columns.map(({ name }) => name)];
  const examples = Math.ceil(EXAMPLE_CHARACTERS / sum(formulas.columns.map(({ formula }) => formula.length)));
  const usage = USAGE.map((value): Cell[] => [{ value, style: 'note' }]);
  const top = [...usage, bands, limits('Trained from', 'min'), limits('Trained to', 'max')];
  // An absent cell would take its column's yellow.
  const unshaded = (row: (Cell | undefined)[]) =>
    Array.from({ length: checkColumn + 2 }, (_, i): Cell => row[i] ?? { style: 'plain' });
  const predict: Worksheet = {
    name: 'Predict',
    frozen: NAMES,
    columns: [
      { width: 13 },
      ...inputs.map((input, i) => ({
        width: widthOf([
          input.name,
          ...names.categories[i],
          inputStyle(input) === 'dateInput' ? '12/31/2000 23:59' : '',
        ]),
        style: inputStyle(input),
      })),
      ...names.outputs.map((name) => ({ width: widthOf([name]) })),
      { width: 17 },
    ],
    rows: [
      ...top.map(unshaded),
      headings.map((value): Cell => ({ value, style: 'heading' })),
      ...cases().slice(0, examples).map(example),
    ],
    choices: names.categories.flatMap(({ length }, i) => {
      const column = columnName(FIRST_INPUT + i);
      return length > 0 ? { cells: `${column}${NAMES + 1}:${column}${MOST_ROWS}`, from: listOf(i, length) } : [];
    }),
  };

  const longest = Math.max(...names.categories.map(({ length }) => length));
  const categories: Worksheet = {
    name: CATEGORIES,
    columns: names.categories.map((own, i) => ({ width: widthOf([names.inputs[i], ...own]) })),
    rows: [
      names.inputs.map((value) => ({ value, style: 'heading' })),
      ...Array.from({ length: longest }, (_, row) =>
        names.categories.map((own): Cell | undefined =>
          row < own.length ? { value: own[row], style: 'text' } : undefined,
        ),
      ),
    ],
  };
  const about: Worksheet = { name: 'About', rows: [...header, ON_A_SHEET].map((value) => [{ value, style: 'text' }]) };
  const weights: Worksheet = { name: WEIGHTS, rows: formulas.weights };
  return { content: workbookOf([predict, about, weights, ...(longest > 0 ? [categories] : [])]) };
}

/** Equations as spreadsheet formulas: a column for each, and a row of the sheet of weights for its constants. */
import { InputError } from '../../core/errors.ts';
import { type Formula, variable } from '../../core/formula.ts';
import { counted } from '../../core/words.ts';
import { type Compound, isCompound } from '../equations.ts';
import { call, expression, mathCalls, type Syntax } from '../expression.ts';
import { rewrite, substitute, usesOf, type Variable } from '../rewrite.ts';
import { type Cell, columnName, LONGEST_FORMULA, MOST_COLUMNS, MOST_ROWS } from './workbook.ts';

export const WEIGHTS = 'Weights';

/** Stands for the row's number in a formula. */
export const ROW = '\0';
export const cellAt = (column: number): string => columnName(column) + ROW;

/** A missing value is #N/A. */
const calls: Syntax['calls'] = {
  ...mathCalls((name) => (name === 'log' ? 'LN' : name.toUpperCase())),
  max: call('MAX'),
  min: call('MIN'),
  greater: (a, b) => `IF(${a}>${b},1,0)`,
  equal: (a, b) => (a === b ? `IF(ISNA(${a}),0,1)` : `IF(${a}=${b},1,0)`),
  orElse: (a, b) => `IF(ISNA(${a}),${b},${a})`,
};

/** A formula keeps only this many digits of a number, and a cell all of them. */
const FORMULA_DIGITS = 15;

/** For what an output's formula is wrapped in. */
const SPARE_CHARACTERS = 40;

function refuse(reason: string): never {
  throw new InputError(
    `This model is too large for a sheet: ${reason}. Fit a smaller one, such as with --hidden 20, or export to numpy or matlab.`,
  );
}

export class Formulas {
  /** The working columns, from the first. */
  readonly columns: { readonly name: string; readonly formula: string }[] = [];
  /** The rows of the sheet of weights. */
  readonly weights: Cell[][] = [];
  readonly #places = new Map<string, number>();

  /** The first working columns, from `first` on, must hold the inputs as numbers. */
  constructor(readonly first: number) {}

  addColumn(name: string, formula: string): void {
    const column = this.first + this.columns.push({ name, formula }) - 1;
    if (column >= MOST_COLUMNS)
      refuse(`it needs a column for each unit, and Excel has ${counted(MOST_COLUMNS, 'column')}`);
    this.#places.set(name, column);
  }

  define(name: string, value: Formula): void {
    this.addColumn(name, this.formulaOf(name, value));
  }

  formulaOf(name: string, value: Formula): string {
    const constants: number[] = [];
    const formula = this.#print(name, value, constants).replaceAll(' ', '');
    if (constants.length > 0) this.weights.push([name, ...constants].map((own) => ({ value: own })));
    if (formula.replaceAll(ROW, String(MOST_ROWS)).length > LONGEST_FORMULA - SPARE_CHARACTERS)
      refuse(`the formula of one unit is longer than Excel's ${counted(LONGEST_FORMULA, 'character')}`);
    return formula;
  }

  #columnOf(leaf: Variable): number {
    return isCompound(leaf) && leaf.kind === 'input'
      ? this.first + leaf.position
      : (this.#places.get(leaf.name) as number);
  }

  /** Neighbouring cells as one range. */
  #ranges(leaves: readonly Formula[]): string[] {
    const columns = leaves.map((leaf) => this.#columnOf(leaf as Variable));
    const starts = columns.filter((column, i) => column !== columns[i - 1] + 1);
    const ends = columns.filter((column, i) => column !== columns[i + 1] - 1);
    return starts.map((start, i) => cellAt(start) + (ends[i] > start ? `:${cellAt(ends[i])}` : ''));
  }

  #print(name: string, value: Formula, constants: number[]): string {
    // A column that this formula needs takes the row before, so the formula's own row is known only at the end.
    const weight = (position: number) => `$${columnName(position + 1)}$\u0001`;
    const stored = (own: number) =>
      `${WEIGHTS}!${weight(constants.includes(own) ? constants.indexOf(own) : constants.push(own) - 1)}`;
    const number = (own: number) =>
      Number(own.toPrecision(FORMULA_DIGITS)) === own ? String(own).toUpperCase() : stored(own);
    const print = (node: Formula) => expression(node, { number, variable: leafText, calls });

    const weighted = ({ bias, weights, of }: Extract<Compound, { kind: 'sum' }>): string => {
      const [start, ranges] = [number(bias), this.#ranges(of)];
      if (ranges.length > 1 || of.length === 1)
        return start + Array.from(weights, (own, i) => (own ? `+${number(own)}*${print(of[i])}` : '')).join('');
      const first = constants.length;
      for (const own of weights) constants.push(own);
      return `${start}+SUMPRODUCT(${WEIGHTS}!${weight(first)}:${weight(constants.length - 1)},${ranges[0]})`;
    };

    /** A sheet has no functions of its own, so a call's body is written out. */
    const called = ({ body, argument }: Extract<Compound, { kind: 'call' }>): string => {
      const isRepeated = [...usesOf(body)].some(([node, uses]) => node.op === 'variable' && uses > 1);
      let own = argument;
      if (isRepeated && isCompound(argument)) {
        this.define(`${name}_sum`, argument);
        own = variable(`${name}_sum`);
      }
      const squared = (node: Formula) =>
        node.op === 'mul' && node.args[0] === node.args[1] ? variable(`(${print(node.args[0])})^2`) : node;
      const whole = rewrite(
        substitute(body, () => own),
        squared,
      );
      return /^(add|sub|mul|div)$/.test(whole.op) ? `(${print(whole)})` : print(whole);
    };

    const leafText = (leaf: Variable): string => {
      if (!isCompound(leaf)) return this.#places.has(leaf.name) ? cellAt(this.#columnOf(leaf)) : leaf.name;
      if (leaf.kind === 'input') return cellAt(this.#columnOf(leaf));
      if (leaf.kind === 'call') return called(leaf);
      if (leaf.kind === 'sum') return `(${weighted(leaf)})`;
      if (leaf.kind === 'maxOver') return `MAX(${this.#ranges(leaf.of)})`;
      return this.#ranges(leaf.of)
        .map((range) => `SUM(${range})`)
        .join('+');
    };
    return print(value).replaceAll('\u0001', String(this.weights.length + 1));
  }
}

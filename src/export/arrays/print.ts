/** Steps as operations on matrices, which have a line for each value and a column for each row of a block. */
import { largest, sum } from '../../core/arrays.ts';
import { add, type Formula, type Reduction, variable } from '../../core/formula.ts';
import { expression, type Syntax } from '../expression.ts';
import { isFull, isPlace, isTable, type Place, placesOf, type Step, type StepOf } from '../plan/step.ts';
import { readsAll, sumsTables, type Tables } from '../plan/tables.ts';
import { type Variable, withoutRepeats } from '../rewrite.ts';
import { indent } from '../text.ts';

export interface Dialect extends Omit<Syntax, 'variable'> {
  /** The first position of an array. */
  readonly base: 0 | 1;
  table(name: string): string;
  /** The positions from `first` to `last`, both included. `after` is the one after the last. */
  range(first: string, last: string, after: string, stride: number): string;
  lines(array: string, positions: string): string;
  zeros(lines: number): string;
  reduce(op: Reduction, value: string): string;
  /** `weights` runs unit by unit. `windows`, which count from 0, are absent where each unit reads all values. */
  sums(
    parts: { from: string; to: string; weights: string; biases?: string; units: number },
    windows?: { corners: string; window: string },
  ): string[];
  /** The counter starts at 0. */
  loop(counter: string, count: number): string;
  readonly loopEnd: readonly string[];
  readonly statementEnd: string;
  readonly comment: string;
  readonly indent: string;
}

/** A block's widest matrix should fit in the processor's cache, and yet its lines should not be very short. */
const [BLOCK_VALUES, FEWEST_ROWS] = [2 ** 16, 32];

function widthOf(step: Step): number {
  if (step.kind === 'comment') return 1;
  if (step.kind === 'repeat') return largest(step.body.map(widthOf));
  return Math.max(step.to.size, step.kind === 'sums' ? step.sums.corners.length * step.sums.window.length : 1);
}

/** How many rows to take at once. This bounds the memory, whatever the number of rows. */
export const blockRows = (steps: readonly Step[]): number =>
  Math.max(FEWEST_ROWS, Math.floor(BLOCK_VALUES / largest(steps.map(widthOf))));

/** Adds a constant to a whole number, and folds it into one that is there. */
function shifted(node: Formula, by: number): Formula {
  if (node.op === 'constant') return { op: 'constant', value: node.value + by };
  const last = node.op === 'add' && node.args[1];
  return last && last.op === 'constant' ? add(node.args[0], last.value + by) : add(node, by);
}

/** `tables` collects those that the steps read. */
export function printArrays(steps: readonly Step[], dialect: Dialect, tables: Tables): string[] {
  const nameOf = (array: Place['array']) => (isTable(array) ? dialect.table(tables.nameOf(array)) : array.name);
  const whole = (node: Formula, by: number): string =>
    expression(shifted(node, by + dialect.base), { ...dialect, variable: (leaf) => read(leaf, 1), number: String });

  function read(leaf: Variable, count: number): string {
    if (!isPlace(leaf)) return leaf.name;
    const { array, start, along } = leaf;
    const [name, size] = [nameOf(array), isTable(array) ? array.values.length : array.size];
    if (along === 1 && count === size) return name;
    if (typeof along !== 'number') return dialect.lines(name, whole(add(variable(nameOf(along)), start), 0));
    if (along === 0) return dialect.lines(name, whole(start, 0));
    const last = along * (count - 1);
    return dialect.lines(name, dialect.range(whole(start, 0), whole(start, last), whole(start, last + 1), along));
  }

  const assign = (to: string, value: string) => `${to} = ${value}${dialect.statementEnd}`;

  function compute(to: string, value: Formula, count: number, finish = (text: string) => text): string[] {
    const print = (node: Formula) => expression(node, { ...dialect, variable: (leaf) => read(leaf, count) });
    const lines: string[] = [];
    const rest = withoutRepeats(value, (kept) =>
      variable(`t${lines.push(assign(`t${lines.length + 1}`, print(kept)))}`),
    );
    return [...lines, assign(to, finish(print(rest)))];
  }

  function setCode({ to, parts }: StepOf<'set'>): string[] {
    const covers = sum(parts.map(({ count }) => count)) === to.size;
    if (covers && parts.length === 1 && isFull(parts[0].value)) return compute(to.name, parts[0].value, to.size);
    const isNew = covers && parts.every(({ value }) => placesOf(value).every(({ name }) => name !== to.name));
    const lines = parts.flatMap(({ count, to: place, value }) => {
      // A value that is the same down or across a matrix takes its shape from the zeros.
      const spreads = isNew && (count > 1 || place.along !== 0) && !isFull(value);
      const shaped = spreads ? add(place, value) : value;
      return shaped === place ? [] : compute(read(place, count), shaped, count);
    });
    return isNew ? [assign(to.name, dialect.zeros(to.size)), ...lines] : lines;
  }

  function sumsCode({ sums, label, from, to }: StepOf<'sums'>): string[] {
    const own = sumsTables(sums, label);
    const biases = sums.units.some(({ bias }) => bias !== 0) ? nameOf(own.biases) : undefined;
    const parts = { from: from.name, to: to.name, weights: nameOf(own.weights), biases, units: sums.units.length };
    const windows = readsAll(sums, from.size)
      ? undefined
      : { corners: nameOf(own.corners), window: nameOf(own.window) };
    return dialect.sums(parts, windows);
  }

  function print(step: Step): string[] {
    switch (step.kind) {
      case 'comment':
        return ['', `${dialect.comment} ${step.text}`];
      case 'set':
        return setCode(step);
      case 'reduce':
        return compute(step.to.name, step.value, step.count, (value) => dialect.reduce(step.op, value));
      case 'sums':
        return sumsCode(step);
      case 'repeat':
        return [
          dialect.loop(step.counter, step.count),
          ...indent(step.body.flatMap(print), dialect.indent),
          ...dialect.loopEnd,
        ];
    }
  }
  return steps.flatMap(print);
}

/** Known slopes: a column named dY/dX holds the derivative of target Y in input X. */
import { derivative } from '../core/derivative.ts';
import { InputError } from '../core/errors.ts';
import { functionOf } from '../core/formula.ts';
import { quoted } from '../core/words.ts';
import type { Examples } from './encode.ts';
import { type Encoding, type NumberInput, type NumberTarget, RAW, scaledValue, taskOf } from './encoding.ts';
import { inputColumns, targetColumns } from './match.ts';
import { finderOf } from './names.ts';
import { featureSpans } from './spans.ts';
import type { Column, Table } from './table.ts';
import { asNumbers } from './views.ts';

/** Positions among the targets and the inputs, and a slope in raw units for each row. NaN is unknown. */
export interface KnownSlopes {
  readonly target: number;
  readonly input: number;
  readonly values: Float64Array;
  /** Of its column. */
  readonly name: string;
}

export interface SlopeColumn {
  readonly column: Column;
  readonly of: Column;
  readonly along: Column;
}

/** The columns whose names are dY/dX, where Y and X are other columns. Names may hold slashes, as in "dv (m/s)/dt". */
export function slopeColumns({ columns }: Table): SlopeColumn[] {
  const find = finderOf(columns.map(({ name }) => name));
  const named = (name: string) => (find(name.trim()).length === 1 ? columns[find(name.trim())[0]] : undefined);
  return columns.flatMap((column) => {
    const { name } = column;
    const bars = /^[d∂]/.test(name) ? Array.from(name.matchAll(/\/ ?[d∂]/g)) : [];
    const pairs = bars.map((bar) => [name.slice(1, bar.index), name.slice(bar.index + bar[0].length)].map(named));
    const [of, along] = pairs.find((pair) => pair.every(Boolean)) ?? [];
    return of && along && of !== along ? { column, of, along } : [];
  });
}

/** Those of `columns` that are slopes of the targets, in the inputs. */
export function knownSlopes(table: Table, columns: readonly SlopeColumn[], encoding: Encoding): KnownSlopes[] {
  const [inputs, targets] = [inputColumns(table, encoding), targetColumns(table, encoding)];
  return columns.flatMap(({ column, of, along }) => {
    const [target, input] = [targets.indexOf(of), inputs.indexOf(along)];
    if (target < 0 || input < 0 || targets.includes(column) || inputs.includes(column)) return [];
    if (taskOf(encoding) === 'classify' || encoding.inputs[input].kind === 'category')
      throw new InputError(`${quoted(column.name)} is a slope, and only numbers have one. Leave it out with --ignore.`);
    const values = Float64Array.from(asNumbers(table, column));
    return values.every(Number.isNaN) ? [] : { target, input, values, name: column.name };
  });
}

/** The same in a network's units: `target` is an output, and `input` a position among the spans. */
export function scaledSlopes(encoding: Encoding, { inputs, targets, slopes = [] }: Examples): KnownSlopes[] {
  const [{ output }, spans] = [encoding, featureSpans(encoding)];
  const stretchOf = (column: NumberInput | NumberTarget) => functionOf(derivative(scaledValue(column), RAW), RAW);
  return slopes.flatMap(({ target, input, values, name }) => {
    const [x, y] = [encoding.inputs[input], output.task === 'regress' ? output.targets[target] : undefined];
    if (x.kind === 'category' || !y || x.scale === 0 || y.scale === 0) return [];
    const [run, rise] = [stretchOf(x), stretchOf(y)];
    const scaled = values.map((slope, row) =>
      Number.isNaN(inputs[input][row]) ? Number.NaN : (slope * rise(targets[target][row])) / run(inputs[input][row]),
    );
    return { name, target, input: spans.findIndex((span) => span.input === input), values: scaled };
  });
}

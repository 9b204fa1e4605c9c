/** What the compiler asks of a form of code, and what it gets. All numbers are in the units of the code's own type. */

import type { Range } from '../../data/transform.ts';
import type { NumberType } from '../c/syntax.ts';

/** One array for each input. */
export type Points = readonly Float64Array[];

/** For each point: what the code may give, the best that it could give, and what the model gives. */
export interface Corridor {
  readonly low: Float64Array;
  readonly high: Float64Array;
  readonly centre: Float64Array;
  readonly model: Float64Array;
}

/** A strictly monotone function, with its inverse. */
export interface Warp {
  forward(value: number): number;
  inverse(value: number): number;
}

/** A column, with the transform that was learnt for it. */
export interface Axis extends Range {
  readonly warp?: Warp;
}

/** One output, as a function of some numbers. */
export interface Task {
  readonly type: NumberType;
  readonly inputs: readonly Axis[];
  readonly output: Axis;
  /** For each input, the way in which the output is bound to move with it: 1, -1, or 0 for either. */
  readonly directions: readonly number[];
  /** Whether a lone input's curve may turn back a little, even where it need not. */
  readonly mayTurn?: boolean;
  /** The middle of a corridor alone, which costs less than its edges. */
  centre(points: Points): Float64Array;
  /** What the code is checked against. */
  allowed(points: Points): Corridor;
  /** What it is designed to, which also leaves room for the rounding of real inputs to integers. */
  wanted(points: Points): Corridor;
}

export interface Cost {
  /** Of constants, which is exact, and of instructions, which is an estimate for a Cortex-M. */
  readonly data: number;
  readonly code: number;
  /** Sums, products, shifts and comparisons in the longest call. */
  readonly operations: number;
}

export interface Form {
  /** Such as "7 cubic pieces". */
  readonly description: string;
  readonly cost: Cost;
  /** Whether NaN in the input comes out as NaN. */
  readonly keepsNaN?: boolean;
  /** What the C gives for inputs within their ranges. */
  run(inputs: ArrayLike<number>): number;
  /** A static C function of this name, with a parameter for each input. */
  code(name: string): string[];
}

/** A form that has yet to be checked in full. */
export interface Candidate {
  readonly form: Form;
  /** What to try next, if it fails at these points. */
  mended?(failures: Points): Candidate[] | Promise<Candidate[]>;
}

export const addCosts = (costs: readonly Cost[]): Cost =>
  costs.reduce((a, b) => ({ data: a.data + b.data, code: a.code + b.code, operations: a.operations + b.operations }), {
    data: 0,
    code: 0,
    operations: 0,
  });

/** An operation is worth this many bytes of flash, so that neither is saved at any price in the other. */
const BYTES_AN_OPERATION = 3;

export const priceOf = (form?: Pick<Form, 'cost'>): number =>
  form ? form.cost.data + form.cost.code + BYTES_AN_OPERATION * form.cost.operations : Infinity;

export const priceOfCheapest = (candidates: readonly Candidate[]): number =>
  Math.min(...candidates.map(({ form }) => priceOf(form)));

/** How much of its side of the corridor a value takes. Above 1 it is outside. */
export function usageAt({ low, high, centre }: Corridor, at: number, value: number): number {
  if (value === centre[at]) return 0;
  const usage = (value - centre[at]) / ((value > centre[at] ? high[at] : low[at]) - centre[at]);
  return usage >= 0 ? usage : Infinity;
}

export function outputsOf({ run }: Pick<Form, 'run'>, points: Points): Float64Array {
  const [row, outputs] = [new Float64Array(points.length), new Float64Array(points[0]?.length ?? 1)];
  for (let at = 0; at < outputs.length; at++) {
    for (let i = 0; i < row.length; i++) row[i] = points[i][at];
    outputs[at] = run(row);
  }
  return outputs;
}

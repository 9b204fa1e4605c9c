/** Rows with their outputs, for self-tests and for the examples in a workbook. */

import { Random } from '../core/random.ts';
import { targetNames } from '../data/encoding.ts';
import type { ModelData } from '../model/model.ts';
import { rangesOf } from './columns.ts';
import type { Precision } from './language.ts';
import { type Exact, type FloatError, sample, unitOf } from './rounding.ts';

/** A row, its outputs by `predict`, and how far from each a sound build may be. */
export interface Case {
  readonly inputs: readonly number[];
  readonly outputs: readonly number[];
  readonly allowed: readonly number[];
}

const CASES = 8;
/** Another compiler and maths library round in their own ways, so a build may stray this many times as far as ours. */
const MARGIN = 8;
/** And always this far, as a share of the output's size. */
const LEAST_ALLOWED = { float: 1e-6, double: 1e-11 };

/** The lowest inputs, the highest, and some between. `measured` widens what is allowed to what rounding does. */
export function referenceCases(model: ModelData, exact: Exact, precision: Precision, measured?: FloatError): Case[] {
  const { encoding } = model;
  const [ranges, names, random] = [rangesOf(encoding), targetNames(encoding), new Random(1)];
  const columns = encoding.inputs.map((input, i) => {
    const { min, max } = ranges.inputs[i];
    const readable = (value: number) => Math.min(max, Math.max(min, Number(value.toPrecision(5))));
    const between = Array.from({ length: CASES - 2 }, () => readable(sample(input, random, false)));
    return Float64Array.from([min, max, ...between]);
  });
  const [values, width] = [exact(columns, CASES), ranges.outputs.length];
  function allowed(value: number, j: number): number {
    const { min, max } = ranges.outputs[j];
    const strayed = measured ? measured.worst[names[j] ?? names[0]] * unitOf(model, measured.relative, j, value) : 0;
    return MARGIN * strayed + LEAST_ALLOWED[precision] * Math.max(Math.abs(value), max - min);
  }
  return Array.from({ length: CASES }, (_, row) => {
    const outputs = Array.from(values.subarray(row * width, (row + 1) * width));
    return { inputs: columns.map((column) => column[row]), outputs, allowed: outputs.map(allowed) };
  });
}

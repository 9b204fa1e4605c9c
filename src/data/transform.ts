/** Powers and logarithms of a column, each with its inverse. */

import * as v from 'valibot';
import { add, div, exp, type Formula, functionOf, log, max, min, mul, sub, variable } from '../core/formula.ts';
import { figure } from '../core/words.ts';

const finite = v.pipe(v.number(), v.finite());

/** ((value - origin) / unit) to the power, or its logarithm where the power is 0. A negative column has a negative unit. */
export const transformSchema = v.strictObject({
  origin: finite,
  unit: v.pipe(finite, v.notValue(0)),
  power: finite,
});
export type Transform = v.InferOutput<typeof transformSchema>;

export interface Range {
  readonly min: number;
  readonly max: number;
}

/** A transform holds for this many times beyond the trained range, and is level further out, so it never gives NaN. */
const REACH = 1e6;
/** The inverse of a negative power has a pole, from which it must stay further away. */
const REACH_TOWARDS_POLE = 10;

const ratiosOf = ({ origin, unit }: Transform, range: Range) =>
  [range.min, range.max].map((end) => (end - origin) / unit).sort((a, b) => a - b);

export const coversRange = (transform: Transform, range: Range): boolean => ratiosOf(transform, range)[0] > 0;

export function transformed(transform: Transform, value: Formula, range: Range): Formula {
  const { origin, unit, power } = transform;
  const logarithm = log(max(div(sub(value, origin), unit), ratiosOf(transform, range)[0] / REACH));
  return power === 0 ? logarithm : exp(mul(power, logarithm));
}

export function restored(transform: Transform, value: Formula, range: Range): Formula {
  const { origin, unit, power } = transform;
  const [least, most] = ratiosOf(transform, range);
  const [low, high] = [least / REACH, most * (power < 0 ? REACH_TOWARDS_POLE : REACH)]
    .map((ratio) => (power === 0 ? Math.log(ratio) : ratio ** power))
    .sort((a, b) => a - b);
  const bounded = min(max(value, low), high);
  return add(origin, mul(unit, exp(power === 0 ? bounded : div(log(bounded), power))));
}

/** A transform and its inverse as plain functions. Without one, both leave a value as it is. */
export function functionsOf(transform: Transform | undefined, range: Range) {
  const value = variable('value');
  const [forward, inverse] = [transformed, restored].map((formulaOf) =>
    functionOf(transform ? formulaOf(transform, value, range) : value, 'value'),
  );
  return { forward, inverse };
}

/** Such as "log(T)" or "(x + 2.5)^0.5". Its scale does not matter, and is left out. */
export function describeTransform({ origin, unit, power }: Transform, name: string): string {
  const shift = figure(Math.abs(origin), 4);
  const base =
    unit < 0
      ? `${origin === 0 ? '' : `${figure(origin, 4)} `}-${origin === 0 ? '' : ' '}${name}`
      : origin === 0
        ? name
        : `${name} ${origin < 0 ? '+' : '-'} ${shift}`;
  if (power === 0) return `log(${base})`;
  return `${base === name ? base : `(${base})`}^${figure(power)}`;
}

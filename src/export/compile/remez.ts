/** The weighted minimax polynomial at a set of points, by Remez's exchange. */

export interface Samples {
  /** Rising. */
  readonly x: Float64Array;
  readonly y: Float64Array;
  /** The error that each point may have. */
  readonly room: Float64Array;
}

const MOST_EXCHANGES = 40;

/** Coefficients run from the constant up. */
export function valueAt(coefficients: readonly number[], x: number): number {
  let value = 0;
  for (let j = coefficients.length - 1; j >= 0; j--) value = value * x + coefficients[j];
  return value;
}

/** Newton's divided differences, in place. */
function divided(x: readonly number[], values: number[]): number[] {
  for (let order = 1; order < x.length; order++)
    for (let i = x.length - 1; i >= order; i--) values[i] = (values[i] - values[i - 1]) / (x[i] - x[i - order]);
  return values;
}

function expanded(x: readonly number[], differences: readonly number[]): number[] {
  const coefficients = [...differences];
  for (let i = coefficients.length - 2; i >= 0; i--)
    for (let j = i; j < coefficients.length - 1; j++) coefficients[j] -= x[i] * coefficients[j + 1];
  return coefficients;
}

/** A polynomial with up to so many coefficients that is within every point's room, if there is one. */
export function polynomialWithin({ x, y, room }: Samples, terms: number): number[] | undefined {
  const { length } = x;
  if (terms === 0) return y.every((value, at) => Math.abs(value) <= room[at]) ? [] : undefined;
  if (length <= terms) return expanded([...x], divided([...x], [...y]));
  const spare = length - 1 - terms;
  const reference = Array.from(
    { length: terms + 1 },
    (_, k) => k + Math.round(spare * Math.sin((Math.PI * (k + 1)) / (2 * terms + 2)) ** 2),
  );
  for (let round = 0; round < MOST_EXCHANGES; round++) {
    const nodes = reference.map((at) => x[at]);
    const [values, swings] = [
      reference.map((at) => y[at]),
      reference.map((at, k) => (k % 2 ? -room[at] : room[at])),
    ].map((own) => divided(nodes, own));
    const level = values[terms] / swings[terms];
    // No polynomial does better at all points than the best one does at these (de la Vallée Poussin).
    if (!(Math.abs(level) <= 1)) return undefined;
    const coefficients = expanded(
      nodes,
      values.slice(0, terms).map((value, k) => value - level * swings[k]),
    );
    let [worst, place] = [0, 0];
    for (let at = 0; at < length; at++) {
      const usage = (y[at] - valueAt(coefficients, x[at])) / room[at];
      if (Math.abs(usage) > Math.abs(worst)) {
        worst = usage;
        place = at;
      }
    }
    if (Math.abs(worst) <= Math.min(1, 1.05 * Math.abs(level) + 0.01)) return coefficients;
    if (reference.includes(place)) return Math.abs(worst) <= 1 ? coefficients : undefined;
    // The new point takes the place of a neighbour with an error of its sign, so that the signs still alternate.
    const isAlike = (k: number) => (worst > 0 === (k % 2 === 0)) === level >= 0;
    const next = reference.findIndex((at) => at > place);
    if (next === 0 && !isAlike(0)) reference.splice(0, terms + 1, place, ...reference.slice(0, terms));
    else if (next < 0 && !isAlike(terms)) reference.splice(0, terms + 1, ...reference.slice(1), place);
    else reference[next < 0 ? terms : isAlike(next) ? next : next - 1] = place;
  }
  return undefined;
}

/** Whether a polynomial never moves against `direction` from 0 to 1. Its slope is sampled, with a bound for the gaps. */
export function isMonotone(coefficients: readonly number[], direction: number, leastSlope = 0): boolean {
  const steps = 32;
  const slope = coefficients.slice(1).map((value, j) => direction * (j + 1) * value);
  const sag = slope.reduce((all, value, j) => all + j * (j - 1) * Math.abs(value), 0) / (8 * steps ** 2);
  for (let step = 0; step <= steps; step++) if (valueAt(slope, step / steps) < sag + leastSlope) return false;
  return true;
}

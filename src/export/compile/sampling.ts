/** Points of the box that the inputs' ranges span. */

import { Random } from '../../core/random.ts';
import { isFixed, rounderOf, widthOf } from './arithmetic.ts';
import type { Axis, Points, Task } from './form.ts';

/** The value this share of the way along an axis: evenly, or evenly in its transform. */
export function along({ min, max, warp }: Axis, share: number, isWarped: boolean): number {
  if (share <= 0 || share >= 1) return share <= 0 ? min : max;
  if (!isWarped || !warp) return min + share * (max - min);
  const value = warp.inverse((1 - share) * warp.forward(min) + share * warp.forward(max));
  return Math.min(max, Math.max(min, value));
}

/** Rising values of a lone input: all that there are, or about so many. */
export function lineOf({ type, inputs: [axis] }: Task, count: number): Float64Array {
  if (isFixed(type) && widthOf(axis) < count) return new Float64Array(widthOf(axis) + 1).map((_, at) => axis.min + at);
  const [round, half] = [rounderOf(type), count >> 1];
  // The second half crowds towards the ends, where curves are most often steep.
  const values = new Float64Array(2 * half).map((_, at) =>
    round(
      at < half
        ? along(axis, at / (half - 1), false)
        : along(axis, Math.sin((Math.PI / 2) * ((at - half + 0.5) / half)) ** 2, true),
    ),
  );
  return values.sort().filter((value, at) => value !== values[at - 1]);
}

/** The share of coordinates that lie at an end of their range, where errors tend to be largest. */
const AT_ENDS = 0.2;

export function scatterOf({ type, inputs }: Pick<Task, 'type' | 'inputs'>, count: number, seed: number): Points {
  const [round, random] = [rounderOf(type), new Random(seed)];
  const overhang = AT_ENDS / 2 / (1 - AT_ENDS);
  return inputs.map((axis) =>
    new Float64Array(count).map(() =>
      round(along(axis, random.uniform(-overhang, 1 + overhang), random.uniform() < 0.6)),
    ),
  );
}

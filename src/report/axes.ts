/** The scale on which each of a model's columns is drawn. */

import { quantile } from '../core/arrays.ts';
import type { NumberInput, NumberTarget } from '../data/encoding.ts';
import { type Scale, scaleOver } from './chart/scale.ts';
import { targetOf, type View } from './view.ts';

/** Over a smaller ratio of its ends, a logarithmic axis gains little. */
const WIDE_RATIO = 20;
/** A power below this bends a column much as its logarithm does. */
const LOG_LIKE = 0.4;

/** Logarithmic where the column spans decades, and the model reads it so or most rows would crowd at one end. */
export function kindOf(column: NumberInput | NumberTarget, values: ArrayLike<number> = []): Scale['kind'] {
  if ('date' in column && column.date) return 'date';
  const { min, max, transform } = column;
  const [least, most] = [Math.abs(min), Math.abs(max)].sort((a, b) => a - b);
  if ((min <= 0 && max >= 0) || most < WIDE_RATIO * least) return 'linear';
  const isLogLike = transform && transform.power < LOG_LIKE && Math.abs(transform.origin) <= least;
  const median = Math.abs(quantile(Float64Array.from(values).filter(Number.isFinite), 0.5));
  return isLogLike || median < most / 10 ? 'log' : 'linear';
}

/** The trained range of an input of numbers, with no margin. */
export function rangeOf({ encoding, rows }: View, position: number): Scale {
  const input = encoding.inputs[position] as NumberInput;
  return { label: input.name, low: input.min, high: input.max, kind: kindOf(input, rows.inputs[position]) };
}

export function inputScale(view: View, position: number): Scale {
  const { label, low, high, kind } = rangeOf(view, position);
  return scaleOver(label, [[low, high], view.rows.inputs[position]], kind);
}

/** A scale for a target's values, of the same kind in every chart. */
export function targetScale(view: View, target: number, lists: readonly ArrayLike<number>[], prefix = ''): Scale {
  const column = targetOf(view.encoding, target);
  const kind = kindOf(column, view.rows.targets[target]);
  const drawable = lists.map((list) =>
    Float64Array.from(list).filter((value) => kind !== 'log' || value * column.max > 0),
  );
  return scaleOver(prefix + column.name, drawable, kind);
}

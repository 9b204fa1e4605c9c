/** A model as tasks for the compiler: one for each target and each combination of categories. */

import { type Encoding, featuresOf, type NumberInput, type NumberTarget } from '../../data/encoding.ts';
import { functionsOf } from '../../data/transform.ts';
import { addScaled, scaled } from '../../linalg/vector.ts';
import type { NumberType } from '../c/syntax.ts';
import { isFixed, rounderOf } from './arithmetic.ts';
import type { Corridors } from './corridor.ts';
import type { Axis, Corridor, Points, Task } from './form.ts';

/** What each column's value is multiplied by in the code. All are 1 in floating point. */
export interface Scales {
  readonly inputs: readonly number[];
  readonly outputs: readonly number[];
}

export interface Setting {
  readonly encoding: Encoding;
  readonly targets: readonly NumberTarget[];
  readonly corridors: Corridors;
  readonly type: NumberType;
  readonly scales: Scales;
  /** Whether the room rests on an estimate, so that it may be widened where the user's scale is too coarse for it. */
  readonly isLoose: boolean;
}

/** In steps of an integer output, of which rounding takes half. */
export const LEAST_ROOM = 1;
/** The most of the room that is kept for the rounding of real inputs to integers. */
const FOR_INPUTS = 0.6;

/** Of a corridor's half, what is kept for that. The rounding of the output comes first. */
export const keptForInputs = (room: number): number => FOR_INPUTS * Math.max(0, room - 0.5);

/** The positions of the numbers that the model reads, and of the categories. */
export function inputsRead({ inputs }: Encoding) {
  const read = (kind: string) =>
    inputs.flatMap((input, at) => (input.kind === kind && featuresOf(input).length > 0 ? at : []));
  return { numbers: read('number'), categories: read('category') };
}

export const categoryCount = ({ inputs }: Encoding, at: number): number =>
  inputs[at].kind === 'category' ? inputs[at].categories.length : 1;

/** Each combination of categories, the last changing fastest, as a whole row of raw inputs. */
export const variantsOf = (encoding: Encoding): number[][] =>
  inputsRead(encoding).categories.reduce(
    (rows, at) =>
      rows.flatMap((row) => Array.from({ length: categoryCount(encoding, at) }, (_, own) => row.with(at, own))),
    [encoding.inputs.map((input) => (input.kind === 'number' ? input.min : 0))],
  );

export function axisOf(column: NumberInput | NumberTarget, scale: number, type: NumberType): Axis {
  const [round, { transform }] = [rounderOf(type), column];
  const range = { min: round(column.min * scale), max: round(column.max * scale) };
  if (!transform) return range;
  const { forward, inverse } = functionsOf(transform, column);
  return { ...range, warp: { forward: (value) => forward(value / scale), inverse: (value) => scale * inverse(value) } };
}

type Probed = Pick<Task, 'type' | 'inputs' | 'centre'>;

/** How far the best output moves when input `i` takes a step towards the middle of its range. */
export function movesOf(
  { inputs, centre }: Probed,
  points: Points,
  corridor: Corridor,
  i: number,
  step: (value: number) => number,
) {
  const middle = (inputs[i].min + inputs[i].max) / 2;
  const moved = points[i].map((value) => value + (value < middle ? 1 : -1) * step(value));
  return centre(points.with(i, moved)).map((value, at) => Math.abs(value - corridor.centre[at]));
}

/** What rounding real inputs to the code's type may add to the error. */
export function roundingOf(task: Probed, points: Points, corridor: Corridor): Float64Array {
  const step = (value: number) => (isFixed(task.type) ? 0.5 : task.type === 'float' ? 2 ** -24 * Math.abs(value) : 0);
  return task.inputs
    .map((_, i) => movesOf(task, points, corridor, i, step))
    .reduce((all, own) => addScaled(all, 1, own), scaled(corridor.centre, 0));
}

export function taskOf(
  { encoding, targets, corridors, type, scales, isLoose }: Setting,
  target: number,
  row: readonly number[],
): Task {
  const [{ numbers }, scale] = [inputsRead(encoding), scales.outputs[target]];
  const inputs = numbers.map((at) => axisOf(encoding.inputs[at] as NumberInput, scales.inputs[at], type));
  const times = (values: Float64Array, factor: number) => (factor === 1 ? values : scaled(values, factor));
  const columnsOf = (points: Points) =>
    row.map((value, at) =>
      numbers.includes(at)
        ? times(points[numbers.indexOf(at)], 1 / scales.inputs[at])
        : new Float64Array(points[0]?.length ?? 1).fill(value),
    );
  const centre = (points: Points) => times(corridors.centre(columnsOf(points), target), scale);
  function allowed(points: Points): Corridor {
    const raw = corridors.whole(columnsOf(points), target);
    const [low, high, centre, model] = [raw.low, raw.high, raw.centre, raw.model].map((values) => times(values, scale));
    if (isLoose && isFixed(type))
      for (let at = 0; at < centre.length; at++) {
        low[at] = Math.min(low[at], centre[at] - LEAST_ROOM);
        high[at] = Math.max(high[at], centre[at] + LEAST_ROOM);
      }
    return { low, high, centre, model };
  }
  function wanted(points: Points): Corridor {
    const corridor = allowed(points);
    const rounding = roundingOf({ type, inputs, centre }, points, corridor);
    const [low, high] = [corridor.low, corridor.high].map((edge) =>
      edge.map((value, at) => {
        const room = value - corridor.centre[at];
        return value - Math.sign(room) * Math.min(rounding[at], keptForInputs(Math.abs(room)));
      }),
    );
    return { ...corridor, low, high };
  }
  const output = axisOf(targets[target], scale, type);
  return {
    type,
    inputs,
    output,
    directions: numbers.map((at) => (encoding.inputs[at] as NumberInput).trend ?? 0),
    centre,
    allowed,
    wanted: isFixed(type) ? wanted : allowed,
  };
}

/** The scales of integer code: those that the user gave, and powers of two for the rest. */

import { assignmentsIn, numberIn, positionOf } from '../../analysis/requests.ts';
import { largest } from '../../core/arrays.ts';
import { InputError } from '../../core/errors.ts';
import { figure, quoted } from '../../core/words.ts';
import type { Range } from '../../data/transform.ts';
import { literal } from '../text.ts';
import { headroom, SPAN_BITS, widthOf } from './arithmetic.ts';
import type { Corridors } from './corridor.ts';
import type { Corridor } from './form.ts';
import { scatterOf } from './sampling.ts';
import { inputsRead, LEAST_ROOM, movesOf, type Scales, type Setting, taskOf, variantsOf } from './tasks.ts';

export type GivenScales = string | readonly string[] | Readonly<Record<string, number>>;

const PROBES = 2000;
/** The shares of the room that a chosen scale may lose to rounding: in all inputs together, and in an output. */
const LOST = { inputs: 1 / 4, output: 1 / 10 };

export const unitScales = ({ encoding, targets }: Pick<Setting, 'encoding' | 'targets'>): Scales => ({
  inputs: encoding.inputs.map(() => 1),
  outputs: targets.map(() => 1),
});

export const halfWidthsOf = ({ low, high }: Corridor): Float64Array => high.map((value, at) => (value - low[at]) / 2);

/** The least scale of each input and then each target at which rounding takes the whole room somewhere. */
function needsOf(setting: Omit<Setting, 'scales'>): number[] {
  const { encoding, targets } = setting;
  const needs = [...encoding.inputs, ...targets].map(() => 0);
  const need = (at: number, values: Float64Array) => {
    needs[at] = Math.max(needs[at], largest(values));
  };
  for (const row of variantsOf(encoding))
    for (const target of targets.keys()) {
      const task = taskOf({ ...setting, type: 'double', scales: unitScales(setting) }, target, row);
      const points = scatterOf(task, PROBES, 0);
      const corridor = task.allowed(points);
      const rooms = halfWidthsOf(corridor);
      need(
        row.length + target,
        rooms.map((room) => 0.5 / room),
      );
      for (const [i, at] of inputsRead(encoding).numbers.entries()) {
        const step = 1e-6 * widthOf(task.inputs[i]);
        need(
          at,
          movesOf(task, points, corridor, i, () => step).map((move, point) => (0.5 * move) / step / rooms[point]),
        );
      }
    }
  return needs;
}

/** Times the scale, this must stay below 2 to the `SPAN_BITS`. An output needs room to stray. */
const sizeOf = ({ min, max }: Range, isInput: boolean) =>
  isInput ? 1.001 * Math.max(max - min, -min / 2, max / 2) : 2 * Math.max(-min, max);

/** `around` is the whole tolerance round the model. */
export function scalesOf(
  setting: Omit<Setting, 'scales'>,
  around: Corridors,
  given?: GivenScales,
): Scales & { notes: string[] } {
  const { encoding, targets } = setting;
  const columns = [...encoding.inputs, ...targets];
  const names = columns.map(({ name }) => name);
  const asked = new Map(
    assignmentsIn('--scale', given).map(([name, value]) => [positionOf('--scale', name, names, 'column'), value]),
  );
  const [needs, { length: inputs }, { numbers }] = [needsOf(setting), encoding.inputs, inputsRead(encoding)];
  const notes: string[] = [];
  const scales = columns.map((column, at) => {
    const [text, name] = [asked.get(at), quoted(column.name)];
    if (!('min' in column)) {
      if (text === undefined) return 1;
      throw new InputError(`--scale names ${name}, which holds categories. A category's integer is its index.`);
    }
    const size = sizeOf(column, at < inputs);
    const [most, share] = [headroom(size, SPAN_BITS), at < inputs ? LOST.inputs / (numbers.length || 1) : LOST.output];
    const chosen =
      2 **
      Math.min(
        most,
        Math.max(0, Math.ceil(Math.log2(Math.max(needs[at] / share, numbers.includes(at) ? 16 / widthOf(column) : 0)))),
      );
    const scale = text === undefined ? chosen : numberIn('--scale', column.name, text);
    if (!(scale > 0)) throw new InputError(`--scale needs a number above 0 for ${name}, not ${quoted(String(text))}.`);
    if (scale * size >= 2 ** SPAN_BITS)
      throw new InputError(
        `At the scale ${scale}, ${name} is too large for 32-bit code. Use a scale of at most ${2 ** most}.`,
      );
    if (numbers.includes(at) && Math.round(scale * column.min) === Math.round(scale * column.max))
      throw new InputError(`At the scale ${scale}, every value of ${name} is the same integer. Use a larger scale.`);
    const excess = at < inputs ? 0 : LEAST_ROOM / scale - 0.5 / needs[at];
    if (excess <= 0) return scale;
    // Half of the tolerance is the most that the best model and the saved one leave on their far sides.
    if (
      setting.isLoose
        ? scale < 4 * LEAST_ROOM * needsOf({ ...setting, corridors: around })[at]
        : scale <= 1.1 * needs[at]
    ) {
      const remedy =
        text === undefined
          ? 'No finer scale fits in 32 bits. Allow more'
          : `Use --scale ${column.name}=${chosen}, or allow more`;
      throw new InputError(
        `At the scale ${scale}, rounding ${name} to an integer takes too much of the tolerance. ${remedy} with --tolerance.`,
      );
    }
    if (setting.isLoose)
      notes.push(
        `At the scale ${scale}, rounding may take ${literal(column.name)} up to ${figure(excess, 2)} beyond the tolerance, where the model is least sure. The scale ${chosen} avoids that.`,
      );
    return scale;
  });
  return { inputs: scales.slice(0, inputs), outputs: scales.slice(inputs), notes };
}

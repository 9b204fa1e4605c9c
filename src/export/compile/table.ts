/** An evenly spaced table with multilinear interpolation. It is a form of its own, and the yardstick for the others. */

import { argMax, largest, smallest } from '../../core/arrays.ts';
import { addScaled } from '../../linalg/vector.ts';
import { constantArray, numberOf, wholeType } from '../c/syntax.ts';
import {
  bytesOf,
  headroom,
  isFixed,
  largestSize,
  parametersOf,
  plus,
  rounderOf,
  SPAN_BITS,
  scaledProduct,
  shiftedDown,
  staticFunction,
  times,
  WIDE,
  widthOf,
} from './arithmetic.ts';
import { type Cost, type Form, type Task, usageAt } from './form.ts';
import { scatterOf } from './sampling.ts';

const PROBES = 1000;
/** The share of the room that interpolation may take. The rest is for the rounding of the entries. */
const INTERPOLATION = 0.85;
const MOST_CELLS = 2 ** 20;

export interface TablePlan {
  /** Along each input. */
  readonly cells: readonly number[];
  readonly entries: number;
  /** The coarsest step in which entries may be stored. */
  readonly step: number;
  readonly cost: Cost;
}

const entriesOf = (cells: readonly number[]) => cells.reduce((product, own) => product * (own + 1), 1);

/** The table's size, from the errors at the middles of its cells. It is not built, since it may be vast. It grows no further than `mostEntries`. */
export function planTable(task: Task, safetyFactor = 1, mostEntries = Infinity): TablePlan {
  const { inputs, wanted, type } = task;
  const probes = scatterOf(task, PROBES, 0);
  const cells = inputs.map(() => 2);
  const at = (i: number, offset: number) =>
    probes[i].map((value) => {
      const width = widthOf(inputs[i]) / cells[i];
      return inputs[i].min + width * (Math.min(cells[i] - 1, Math.floor((value - inputs[i].min) / width)) + offset);
    });
  /** For each input, how much of the room its interpolation takes at each probe. */
  const usages: Float64Array[] = inputs.map(() => new Float64Array());
  function measure(i: number): void {
    const [before, after] = [0, 1].map((offset) => task.centre(probes.with(i, at(i, offset))));
    const middle = wanted(probes.with(i, at(i, 0.5)));
    const isExact = isFixed(type) && cells[i] >= widthOf(inputs[i]);
    usages[i] = middle.centre.map((centre, point) => {
      const value = (before[point] + after[point]) / 2;
      return isExact ? 0 : Math.sign(value - centre) * Math.min(1e12, usageAt(middle, point, value));
    });
  }
  for (const i of inputs.keys()) measure(i);
  for (;;) {
    const total = usages.reduce((all, own) => addScaled(all, 1, own), new Float64Array(usages[0]?.length ?? 1));
    const excess = (safetyFactor * largestSize(total)) / INTERPOLATION;
    const i = argMax(usages.map(largestSize));
    if (!(excess > 1) || cells[i] >= MOST_CELLS || entriesOf(cells) > mostEntries) break;
    // The error falls as the square of the cells.
    cells[i] = Math.ceil(cells[i] * Math.min(2, Math.max(1.02, excess ** (0.4 / inputs.length))));
    measure(i);
  }
  const { low, high, centre } = wanted(probes);
  const room = smallest(centre.map((value, point) => Math.min(value - low[point], high[point] - value)));
  const step =
    2 **
    Math.floor(
      Math.log2((2 * (1 - INTERPOLATION) * room) / safetyFactor / (isFixed(type) ? 1 + 2 * inputs.length : 1)),
    );
  const entries = entriesOf(cells);
  const half = (largest(centre) - smallest(centre)) / 2 / step;
  const blends = 2 ** inputs.length - 1;
  const cost = {
    data: entries * bytesOf(wholeType([half])),
    code: 20 + 30 * inputs.length + 20 * blends,
    operations: 2 + 6 * inputs.length + (isFixed(type) ? 4 : 3) * blends,
  };
  return { cells, entries, step, cost };
}

/** Where an input falls: the cell is its position shifted down by `bits`, and the rest is the share of the way across. */
function locatorOf({ type }: Task, width: number, cells: number) {
  if (!isFixed(type)) return { bits: 0, gain: rounderOf(type)((cells / width) * (1 - 2 ** -21)) };
  const bits = headroom(cells, SPAN_BITS + 1);
  return { bits, gain: Math.floor((cells * 2 ** bits - 1) / width) };
}

export function tableForm(task: Task, { cells, entries, step, cost }: TablePlan): Form | undefined {
  const { inputs, type } = task;
  const [round, number, fixed] = [rounderOf(type), numberOf(type), isFixed(type)];
  const locators = inputs.map((axis, i) => locatorOf(task, widthOf(axis), cells[i]));
  const strides = cells.map((_, i) => entriesOf(cells.slice(i + 1)));
  const levelOf = (entry: number, i: number) => Math.floor(entry / strides[i]) % (cells[i] + 1);
  // The gain is rounded down, so the last node may lie a little beyond the range.
  const nodes = inputs.map(({ min }, i) =>
    new Float64Array(entries).map((_, entry) => min + (levelOf(entry, i) * 2 ** locators[i].bits) / locators[i].gain),
  );
  const centre = task.centre(nodes);
  const base = round((largest(centre) + smallest(centre)) / 2);
  const values = centre.map((value) => Math.round((value - base) / step));
  for (const [i, direction] of task.directions.entries())
    for (let entry = 0; entry < entries; entry++)
      if (levelOf(entry, i) > 0 && direction * (values[entry] - values[entry - strides[i]]) < 0)
        values[entry] = values[entry - strides[i]];
  if (!(largestSize(values) < 2 ** (SPAN_BITS - 1))) return undefined;
  const jump =
    1 +
    largest(
      strides.map((stride, i) =>
        largestSize(values.map((value, at) => (levelOf(at, i) < cells[i] ? values[at + stride] - value : 0))),
      ),
    );
  const isWide = fixed && jump >= 2 ** 15;
  const share = Math.min(isWide ? 22 : headroom(jump, 31), ...locators.map(({ bits }) => bits));
  const shift = Math.log2(step);

  const shares = new Float64Array(inputs.length);
  function blend(at: number, i: number): number {
    if (i === inputs.length) return values[at];
    const [a, b] = [blend(at, i + 1), blend(at + strides[i], i + 1)];
    return fixed ? a + shiftedDown((b - a) * shares[i], share) : round(a + round(round(b - a) * shares[i]));
  }
  function run(x: ArrayLike<number>): number {
    let first = 0;
    for (let i = 0; i < inputs.length; i++) {
      const { bits, gain } = locators[i];
      const position = round(round(x[i] - inputs[i].min) * gain);
      const cell = shiftedDown(position, bits);
      shares[i] = fixed ? shiftedDown(position - cell * 2 ** bits, bits - share) : position - cell;
      first += cell * strides[i];
    }
    const value = blend(first, 0) * step;
    return fixed ? Math.floor(value + 0.5) + base : round(value + base);
  }

  function code(name: string): string[] {
    const locate = inputs.flatMap(({ min }, i) => [
      `const ${type} position${i} = ${times(plus(`x${i}`, -min, number), locators[i].gain, number)};`,
      `const int32_t cell${i} = ${fixed ? `position${i} >> ${locators[i].bits}` : `(int32_t)position${i}`};`,
      `const ${type} share${i} = ${fixed ? `(position${i} - (cell${i} * ${2 ** locators[i].bits})) >> ${locators[i].bits - share}` : `position${i} - (${type})cell${i}`};`,
    ]);
    const blended = (offset: number, i: number): string =>
      i === inputs.length
        ? `(${type})corner[${offset}]`
        : `${name}_blend(${blended(offset, i + 1)}, ${blended(offset + strides[i], i + 1)}, share${i})`;
    const scaled = !fixed || shift >= 0 ? times('y', step, number) : `((y + ${2 ** (-shift - 1)}) >> ${-shift})`;
    const stored = wholeType(values);
    return [
      ...staticFunction(
        type,
        `${name}_blend`,
        ['a', 'b', 'share'],
        [
          `const ${type} rise = b - a;`,
          `return a + ${fixed ? scaledProduct('rise', 'share', share, isWide) : '(rise * share)'};`,
        ],
      ),
      '',
      ...staticFunction(type, name, parametersOf(inputs.length), [
        ...constantArray(stored, 'table', Array.from(values, String)),
        ...locate,
        `const ${stored} *corner = &table[${strides.map((stride, i) => times(`cell${i}`, stride, String)).join(' + ')}];`,
        `const ${type} y = ${blended(0, 0)};`,
        `return ${plus(scaled, base, number)};`,
      ]),
    ];
  }
  const extra = isWide ? WIDE : { code: 0, operations: 0 };
  return {
    description: `a table of ${cells.map((own) => own + 1).join(' x ')} entries`,
    cost: {
      data: entries * bytesOf(wholeType(values)),
      code: cost.code + extra.code,
      operations: cost.operations + extra.operations * (2 ** inputs.length - 1),
    },
    run,
    code,
  };
}

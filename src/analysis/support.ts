/** Where the rows support a model: no further from them than they are from each other, and not off a band that they form. */
import { columnOf, indices, largest, levelsOf, quantile, sum } from '../core/arrays.ts';
import { add, functionOf, mul, variable } from '../core/formula.ts';
import { Random } from '../core/random.ts';
import { type Dataset, someRows } from '../data/dataset.ts';
import { RAW, scaledValue } from '../data/encoding.ts';
import { describeNumbers } from '../data/learn-encoding.ts';
import type { RawColumns } from '../data/match.ts';
import { pointsBetween } from '../data/region.ts';
import { featureSpans } from '../data/spans.ts';
import { restored } from '../data/transform.ts';
import { rowOf } from '../linalg/matrix.ts';
import { principalDirections } from '../linalg/principal.ts';
import { dot } from '../linalg/vector.ts';
import type { ModelData } from '../model/model.ts';
import { unpackSupports } from '../model/uncertainty.ts';

/** The corner of a box that is filled at random lies about twice as far from the rows as points within it do. */
const REACH = 2;
const PROBES = 150;
/** A band is a direction in which the rows vary by less than this share of the least that chance would leave. */
const THIN = 0.3;
/** A band is taken to be this much wider than its rows show. */
const BAND_MARGIN = 1.1;
/** With more inputs, finding the bands costs more than the search. */
const MOST_BANDED = 64;

/** The rows that a model's intervals remember, as raw columns. An input that the model does not read has none. */
export function rememberedRows({ encoding, uncertainty }: ModelData): (Float64Array | undefined)[] | undefined {
  if (uncertainty?.basis !== 'kernel') return undefined;
  const [spans, [{ centres }]] = [featureSpans(encoding), unpackSupports(uncertainty, encoding)];
  return encoding.inputs.map((input, at) => {
    const values: Float64Array | undefined = centres[spans.findIndex((own) => own.input === at && !own.marksGaps)];
    if (input.kind === 'category') return values;
    const unscaled = add(input.centre, mul(input.scale, variable(RAW)));
    const rawOf = functionOf(input.transform ? restored(input.transform, unscaled, input) : unscaled, RAW);
    return values?.map((value) => rawOf(value));
  });
}

/** Gives, for each raw row, a number that is at most 0 where it is supported. */
export type Support = (columns: RawColumns) => Float64Array;

function bandsOf({ x, rows, inputs }: Dataset, numbers: readonly number[]) {
  if (numbers.length < 2 || numbers.length > MOST_BANDED) return [];
  const spreads = numbers.map((at) => describeNumbers(x.filter((_, cell) => cell % inputs === at)));
  const standard = (point: ArrayLike<number>, from: number) =>
    Float64Array.from(numbers, (at, k) => (point[from + at] - spreads[k].centre) / (spreads[k].scale || 1));
  const sample = { rows, columns: numbers.length, data: new Float64Array(rows * numbers.length) };
  for (let row = 0; row < rows; row++) rowOf(sample, row).set(standard(x, row * inputs));
  const directions = principalDirections(sample, numbers.length);
  // Marchenko and Pastur's least eigenvalue for independent columns.
  const chance = Math.max(0, 1 - Math.sqrt(numbers.length / rows)) ** 2;
  return Array.from(indices(numbers.length)).flatMap((k) => {
    const direction = rowOf(directions, k);
    const { min, max, scale } = describeNumbers(
      Float64Array.from(indices(rows), (row) => dot(rowOf(sample, row), direction)),
    );
    const half = Math.max(1e-3, (BAND_MARGIN * (max - min)) / 2);
    if (scale ** 2 >= THIN * chance) return [];
    return (point: Float64Array) => Math.abs(dot(standard(point, 0), direction) - (min + max) / 2) - half;
  });
}

/** A point outside the trained range counts as the nearest one within. Nothing if the model remembers no rows. */
export function supportOf(model: ModelData): Support | undefined {
  const remembered = rememberedRows(model);
  const read = Array.from(remembered?.keys() ?? []).filter((at) => remembered?.[at]);
  if (!remembered || read.length === 0) return undefined;
  const inputs = read.map((at) => model.encoding.inputs[at]);
  // Numbers run from 0 to 1, and categories lie at least 1 apart.
  const placings = inputs.map((input) => {
    if (input.kind === 'category') return (index: number) => index;
    const scaled = functionOf(scaledValue(input), RAW);
    const [start, end] = [scaled(input.min), scaled(input.max)];
    return (value: number) => Math.min(1, Math.max(0, (scaled(value) - start) / (end - start)));
  });
  const width = read.length;
  function placed(columns: readonly (ArrayLike<number> | undefined)[]): Float64Array {
    const x = new Float64Array((columns[read[0]]?.length ?? 0) * width);
    for (let cell = 0; cell < x.length; cell++)
      x[cell] = placings[cell % width](columns[read[cell % width]]?.[Math.floor(cell / width)] ?? 0);
    return x;
  }
  const x = placed(remembered);
  const data = { rows: x.length / width, inputs: width, outputs: 0, x, y: new Float64Array() };
  /** `apart` passes over the rows that coincide with the point. */
  function nearest(points: ArrayLike<number>, from: number, apart = false): number {
    let least = Infinity;
    for (let row = 0; row < x.length; row += width) {
      let total = 0;
      for (let k = 0; k < width && total < least; k++) {
        const gap = points[from + k] - x[row + k];
        total += Math.min(gap * gap, 1);
      }
      if (total < least && (total > 0 || !apart)) least = total;
    }
    return Math.sqrt(least);
  }
  const numbers = Array.from(inputs.keys()).filter((k) => inputs[k].kind === 'number');
  const usual = [
    someRows(data, PROBES).x,
    pointsBetween(data, { count: PROBES, random: new Random(0), free: numbers }),
  ].map((points) =>
    quantile(
      Float64Array.from(indices(points.length / width), (at) => nearest(points, at * width, true)),
      0.95,
    ),
  );
  // On a grid, the middle of a cell is half its diagonal from the rows.
  const halfGaps = numbers.map((k) => {
    const levels = levelsOf(columnOf(x, width, k));
    return 2 * levels.length > data.rows
      ? 0
      : quantile(
          levels.subarray(1).map((level, at) => level - levels[at]),
          0.5,
        ) / 2 || 0;
  });
  const reach = Math.max(REACH * largest(usual), BAND_MARGIN * Math.sqrt(sum(halfGaps.map((gap) => gap * gap))));
  const bands = bandsOf(data, numbers);
  return (columns) => {
    const points = placed(columns);
    return new Float64Array(points.length / width).map((_, at) => {
      const point = points.subarray(at * width, (at + 1) * width);
      return Math.max(nearest(point, 0) / reach - 1 || 0, ...bands.map((band) => band(point)));
    });
  };
}

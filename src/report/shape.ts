/** The model itself over its data, where it has few enough inputs to be drawn. */
import { indices, largest, pick, quantile } from '../core/arrays.ts';
import { percent } from '../core/words.ts';
import { inputScale, rangeOf, targetScale } from './axes.ts';
import type { Chart, KeyEntry } from './chart/chart.ts';
import { BLUE, colourOf, DISTINCT_COLOURS, GREY, ORANGE, RED, shadeAt } from './chart/colours.ts';
import { above } from './chart/contours.ts';
import { band, cloud, curve, type Mark, rings } from './chart/marks.ts';
import { type Scale, scaleOver, shareOf, valueAt } from './chart/scale.ts';
import { COVERAGE, describeRows, inputsInUse, numbersInUse, rowsWhere, type View } from './view.ts';

const POINTS = { curve: 800, band: 240, amongMany: 100 };
const SURFACE_SIDE = 90;
const SHADES = 20;
const MOST_CURVES = 100;
const MOST_BANDS = 4;
const MOST_NAMED = 5;

/** Values that are evenly spaced along a scale, from one end to the other. */
export const span = (scale: Scale, count: number): Float64Array =>
  Float64Array.from(indices(count), (step) => valueAt(scale, step / (count - 1)));

/** Columns in which the inputs at the given positions take the given values. The model reads no others. */
const inputsAt = ({ encoding }: View, rows: number, given: Record<number, Float64Array>) =>
  encoding.inputs.map((_, position) => given[position] ?? new Float64Array(rows));

export const BAND_NAME = `${percent(COVERAGE)} interval`;

/** The rows that the fit left out. They set no scale. */
function leftOut({ discounted }: View, x: number, ys: (rows: NonNullable<View['discounted']>) => ArrayLike<number>) {
  if (!discounted) return { about: '' };
  return {
    mark: rings(discounted.inputs[x], ys(discounted), RED),
    entry: { name: describeRows(discounted), colour: RED, shape: 'ring' } satisfies KeyEntry,
    about: ' Rings on the edge lie beyond it.',
  };
}

const cloudsBy = (groups: ArrayLike<number>, colours: readonly string[], x: ArrayLike<number>, y: ArrayLike<number>) =>
  colours.map((colour, group) => {
    const rows = rowsWhere(groups, group);
    return cloud(pick(x, rows), pick(y, rows), colour, x.length);
  });

/** Of many curves, those that lie furthest from the usual one, the furthest first. */
function mostDistinct(curves: readonly Float64Array[]): number[] {
  const usual = curves[0].map((_, at) =>
    quantile(
      curves.map((own) => own[at]),
      0.5,
    ),
  );
  const gaps = curves.map((own) => largest(own.map((value, at) => Math.abs(value - usual[at]))));
  const order = [...gaps.keys()].sort((a, b) => gaps[b] - gaps[a]);
  return order.slice(0, MOST_NAMED).filter((index) => gaps[index] >= gaps[order[0]] / 5);
}

/** A target against one input, with a curve for each category of another if `by` is given. */
function curves(view: View, target: number, position: number, by?: number): Chart | undefined {
  const { rows, encoding, interval } = view;
  const column = by === undefined ? undefined : encoding.inputs[by];
  const names = column ? (column.kind === 'category' ? column.categories : []) : ['model'];
  if (names.length === 0 || names.length > MOST_CURVES) return undefined;
  const isMany = names.length > DISTINCT_COLOURS;
  const [xs, coarse] = [isMany ? POINTS.amongMany : POINTS.curve, POINTS.band].map((count) =>
    span(rangeOf(view, position), count),
  );
  const along = (x: Float64Array, index: number) =>
    inputsAt(view, x.length, { [position]: x, ...(by !== undefined && { [by]: x.map(() => index) }) });
  const lines = names.map((_, index) => view.predict(along(xs, index))[target]);
  const bands = interval && names.length <= MOST_BANDS ? names.map((_, index) => interval(along(coarse, index))) : [];
  const shown = isMany ? mostDistinct(lines) : [...names.keys()];
  const colours = names.map((_, index) =>
    !column ? ORANGE : shown.includes(index) ? colourOf(shown.indexOf(index)) : GREY,
  );
  const [across, truth] = [rows.inputs[position], rows.targets[target]];
  const left = leftOut(view, position, ({ targets }) => targets[target]);
  const lineOf = (index: number) => curve(xs, lines[index], colours[index], shown.includes(index) ? 2 : 1);
  return {
    title: 'The model over its data.',
    about: `The dots are the ${describeRows(rows)}.${left.about}`,
    x: inputScale(view, position),
    y: targetScale(view, target, [truth, ...lines, ...bands.flatMap(({ low, high }) => [low[target], high[target]])]),
    height: 300,
    key: [
      ...shown.map((index): KeyEntry => ({ name: names[index], colour: colours[index], shape: 'line' })),
      isMany && {
        name: `the other ${names.length - shown.length}, which lie closer together`,
        colour: GREY,
        shape: 'line',
      },
      bands.length > 0 && { name: BAND_NAME, colour: column ? GREY : ORANGE, shape: 'band' },
      left.entry,
    ],
    marks: [
      ...bands.map(({ low, high }, index) => band(coarse, low[target], high[target], colours[index])),
      ...(by === undefined ? [cloud(across, truth, BLUE)] : cloudsBy(rows.inputs[by], colours, across, truth)),
      ...[...[...names.keys()].filter((index) => !shown.includes(index)), ...shown].map(lineOf),
      left.mark,
    ],
  };
}

const classKey = (classes: readonly string[]) => classes.map((name, index) => ({ name, colour: colourOf(index) }));

function classCurves(view: View, classes: readonly string[], position: number): Chart {
  const xs = span(rangeOf(view, position), POINTS.curve);
  return {
    title: 'The probability of each class.',
    about: `As the model gives it, over the range of the ${describeRows(view.rows)}.`,
    x: inputScale(view, position),
    y: scaleOver('probability', [[0, 1]]),
    key: classKey(classes),
    marks: view
      .predict(inputsAt(view, xs.length, { [position]: xs }))
      .map((own, index) => curve(xs, own, colourOf(index))),
  };
}

function map(view: View, target: number, first: number, second: number): Chart {
  const { rows, encoding } = view;
  const [x, y] = [rangeOf(view, first), rangeOf(view, second)];
  const cells = indices(SURFACE_SIDE ** 2);
  const middle = (scale: Scale, step: number) => valueAt(scale, (step + 0.5) / SURFACE_SIDE);
  const outputs = view.predict(
    inputsAt(view, cells.length, {
      [first]: Float64Array.from(cells, (cell) => middle(x, cell % SURFACE_SIDE)),
      [second]: Float64Array.from(cells, (cell) => middle(y, Math.floor(cell / SURFACE_SIDE))),
    }),
  );
  const left = leftOut(view, first, ({ inputs }) => inputs[second]);
  const frame = { x: inputScale(view, first), y: inputScale(view, second), height: 320 };
  if (encoding.output.task === 'classify') {
    const regions = outputs.map((own, index): Mark => {
      const lead = own.map((p, cell) => p - Math.max(...outputs.map((other) => (other === own ? 0 : other[cell]))));
      return above(lead, 0, x, y, colourOf(index), 0.2);
    });
    const dots = cloudsBy(
      rows.targets[0],
      outputs.map((_, index) => colourOf(index)),
      rows.inputs[first],
      rows.inputs[second],
    );
    const [key, about] = [classKey(encoding.output.classes), `The dots are the ${describeRows(rows)}.`];
    return {
      ...frame,
      title: 'The region of each class.',
      about,
      key: [...key, left.entry],
      marks: [...regions, ...dots, left.mark],
    };
  }
  const scale = targetScale(view, target, [rows.targets[target]], 'Colour: ');
  const heights = outputs[target].map((value) => Math.max(0, shareOf(scale, value)));
  const colours = Array.from(indices(SHADES), (shade) => shadeAt(shade / (SHADES - 1)));
  return {
    ...frame,
    title: 'The model over its two inputs.',
    about: `Over the range of the ${describeRows(rows)}.`,
    key: [left.entry],
    ramp: { scale, colours },
    marks: [...colours.map((colour, shade) => above(heights, shade / SHADES - 1e-9, x, y, colour)), left.mark],
  };
}

/** A curve for one number, one curve for each category beside it, a map for two numbers, or else nothing. */
export function shapeChart(view: View, target = 0): Chart | undefined {
  const { encoding } = view;
  const [used, [first, second]] = [inputsInUse(encoding), numbersInUse(encoding)];
  const classes = encoding.output.task === 'classify' ? encoding.output.classes : undefined;
  if (first === undefined || used.length > 2 || (classes?.length ?? 0) > DISTINCT_COLOURS) return undefined;
  if (second !== undefined) return map(view, target, first, second);
  const other = used.find((position) => position !== first);
  if (classes) return other === undefined ? classCurves(view, classes, first) : undefined;
  return curves(view, target, first, other);
}

/** Charts of a regression's errors. */
import { indices, largest, pick, quantile } from '../core/arrays.ts';
import { counted } from '../core/words.ts';
import { inputScale, targetScale } from './axes.ts';
import type { Chart } from './chart/chart.ts';
import { BLUE, GREY, ORANGE, RED } from './chart/colours.ts';
import { bars, cloud, curve, level } from './chart/marks.ts';
import { extentOf, scaleOver } from './chart/scale.ts';
import { errorText } from './text.ts';
import {
  describeRows,
  errorsOf,
  inputsInUse,
  numbersInUse,
  rowsWhere,
  type Sample,
  targetOf,
  unjudgedRows,
  type View,
} from './view.ts';

/** The errors as charts show them, with their axis's label and the tolerance in the same unit. */
function drawnErrors({ encoding, relative, tolerance }: View, sample: Sample, target: number) {
  const unit = relative ? 100 : 1;
  return {
    errors: errorsOf(sample, target, relative).map((error) => unit * error),
    label: `error in ${targetOf(encoding, target).name}${relative ? ', %' : ''}`,
    limit: tolerance && unit * tolerance,
  };
}

export function agreementChart(view: View, target: number): Chart {
  const { judged } = view;
  const both = [judged.targets[target], judged.predicted[target]];
  const [x, y] = ['actual ', 'predicted '].map((prefix) => targetScale(view, target, both, prefix));
  const diagonal = curve([x.low, x.high], [x.low, x.high], GREY, 1);
  const about = `On ${describeRows(judged)}. A perfect model lies on the diagonal.`;
  return { title: 'Predicted against actual.', about, x, y, marks: [diagonal, cloud(both[0], both[1], BLUE)] };
}

/** Against the input at `position`. By default that is the only input, if there is one, and else the prediction. */
export function residualChart(view: View, target: number, sample = view.judged, position?: number): Chart {
  const { encoding } = view;
  const at = position ?? (inputsInUse(encoding).length === 1 ? numbersInUse(encoding)[0] : undefined);
  const across = at === undefined ? sample.predicted[target] : sample.inputs[at];
  const { errors, label, limit } = drawnErrors(view, sample, target);
  const limits = limit ? [-limit, limit] : [];
  const isBeyond = errors.map((error) => Number(Math.abs(error) > (limit ?? Infinity)));
  const clouds = [BLUE, RED].map((colour, side) => {
    const rows = rowsWhere(isBeyond, side);
    return cloud(pick(across, rows), pick(errors, rows), colour, sample.rows);
  });
  return {
    title: 'Predicted minus actual.',
    about: `On ${describeRows(sample)}. A pattern is something that the model missed.`,
    x: at === undefined ? targetScale(view, target, [across], 'predicted ') : inputScale(view, at),
    y: scaleOver(label, [errors, [0, ...limits]]),
    key: [
      limits.length > 0 && { name: 'tolerance', colour: RED, shape: 'line' },
      isBeyond.includes(1) && { name: 'beyond it', colour: RED },
    ],
    marks: [level(0, GREY), ...limits.map((value) => level(value, RED)), ...clouds],
  };
}

/** Where rows lie among two inputs, and which are missed by more than `limit`: by default, the worst tenth. */
export function errorMap(view: View, target: number, sample = view.judged, limit?: number): Chart {
  const [x, y] = numbersInUse(view.encoding);
  const errors = errorsOf(sample, target, view.relative);
  const most = limit ?? quantile(errors.map(Math.abs), 0.9);
  const sides = errors.map((error) => (Math.abs(error) > most ? Math.sign(error) : 0));
  const key = [
    { side: 0, name: `within ${errorText(most, view.relative)}`, colour: `${GREY}80` },
    { side: -1, name: 'too low', colour: BLUE },
    { side: 1, name: 'too high', colour: ORANGE },
  ];
  const marks = key.map(({ side, colour }) => {
    const rows = rowsWhere(sides, side);
    return cloud(pick(sample.inputs[x], rows), pick(sample.inputs[y], rows), colour);
  });
  const others = sample === view.judged ? unjudgedRows(view) : 0;
  const gaps = others > 0 ? ` Not drawn: ${counted(others, 'row')} with no held-out error.` : '';
  const about = `On ${describeRows(sample)}, with ${limit ? 'those beyond the tolerance' : 'the worst tenth'} in colour.${gaps}`;
  return {
    title: 'Where the errors lie.',
    about,
    x: inputScale(view, x),
    y: inputScale(view, y),
    height: 320,
    key,
    marks,
  };
}

export function histogramChart(view: View, target: number): Chart {
  const { errors, label } = drawnErrors(view, view.judged, target);
  const reach = largest(extentOf(errors).map(Math.abs)) || 1;
  const half = Math.min(30, Math.ceil(Math.sqrt(errors.length) * 0.7));
  const counts = new Array<number>(2 * half + 1).fill(0);
  for (const error of errors.filter(Number.isFinite)) counts[half + Math.round(half * (error / reach))]++;
  const edges = Array.from(indices(counts.length + 1), (bin) => ((bin - half - 0.5) / half) * reach);
  return {
    title: 'How the errors are spread.',
    about: `On ${describeRows(view.judged)}.`,
    x: scaleOver(label, [edges]),
    y: { ...scaleOver('rows', [counts, [0]], 'count'), low: 0 },
    marks: [bars(edges, counts, BLUE)],
  };
}

export function coverageChart(view: View, target: number): Chart {
  const { errors, label } = drawnErrors(view, view.judged, target);
  const sizes = errors.filter(Number.isFinite).map(Math.abs).sort();
  const every = Math.ceil(sizes.length / 400);
  const shown = Array.from(indices(sizes.length).filter((at) => at % every === 0 || at >= sizes.length - 20));
  const [x, y] = [
    [0, ...shown.map((at) => sizes[at])],
    [0, ...shown.map((at) => (100 * (at + 1)) / sizes.length)],
  ];
  return {
    title: 'How many rows are within an error.',
    about: `On ${describeRows(view.judged)}.`,
    x: scaleOver(`size of ${label}`, [x]),
    y: scaleOver('rows within it, %', [[0, 100]]),
    marks: [curve(x, y, BLUE)],
  };
}

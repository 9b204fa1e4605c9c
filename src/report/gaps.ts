/** Where more rows would help most: the places among the rows at which the model is least sure. */
import { inputsAround } from '../auto/distil/teacher.ts';
import { argMax, indices, joined, quantile } from '../core/arrays.ts';
import { Random } from '../core/random.ts';
import { sampleOf } from '../core/sample.ts';
import { figure } from '../core/words.ts';
import { rowsOfExamples } from '../data/encode.ts';
import type { RawColumns } from '../data/match.ts';
import { rowsOf } from '../uncertainty/rows.ts';
import { rangeOf } from './axes.ts';
import { shareOf, valueAt } from './chart/scale.ts';
import { type Content, html, section } from './page.ts';
import { fittedTable, MOST_INPUTS } from './row-list.ts';
import { BAND_NAME } from './shape.ts';
import { errorText, named } from './text.ts';
import { numbersInUse, targetOf, type View } from './view.ts';

const CANDIDATES = 300;
const MOST_ROWS = 2000;
const MOST_LISTED = 5;
/** Listed places differ by at least this share of some input's range. */
const APART = 0.15;
/** An interval that is not this many times the usual one does not stand out. */
const WIDER = 1.25;

/** Points between neighbouring rows, and between any two rows, which also reach into holes. */
function candidatesOf(view: View): RawColumns {
  const [{ encoding }, random] = [view, new Random(0)];
  const examples = rowsOfExamples(view.rows, sampleOf(view.rows.rows, MOST_ROWS));
  const [from, to] = [0, 1].map(() =>
    rowsOf(
      examples.inputs,
      indices(CANDIDATES).map(() => random.below(examples.rows)),
    ),
  );
  const [steps, numbers] = [new Float64Array(CANDIDATES).map(() => random.uniform()), numbersInUse(encoding)];
  return inputsAround({ encoding, examples }, CANDIDATES, random).map((near, position) => {
    if (!numbers.includes(position)) return joined([near, from[position]]);
    const range = rangeOf(view, position);
    const far = steps.map((step, at) =>
      valueAt(range, (1 - step) * shareOf(range, from[position][at]) + step * shareOf(range, to[position][at])),
    );
    const input = encoding.inputs[position];
    return joined([near, far]).map((value) => (Number.isNaN(value) && input.kind === 'number' ? input.fill : value));
  });
}

export function gapSection(view: View, target: number, ranked: readonly number[]): Content {
  const { encoding, interval, relative } = view;
  if (!interval || numbersInUse(encoding).length === 0) return false;
  const points = candidatesOf(view);
  const [{ low, high }, centres] = [interval(points), view.predict(points)[target]];
  const halves = centres.map(
    (centre, at) => (high[target][at] - low[target][at]) / 2 / (relative ? Math.abs(centre) : 1),
  );
  const usual = quantile(halves, 0.5);
  if (!(usual > 0)) return false;
  const ranges = new Map(numbersInUse(encoding).map((position) => [position, rangeOf(view, position)]));
  const areApart = (a: number, b: number) =>
    ranked.slice(0, MOST_INPUTS).some((position) => {
      const [range, values] = [ranges.get(position), points[position]];
      return range ? Math.abs(shareOf(range, values[a]) - shareOf(range, values[b])) > APART : values[a] !== values[b];
    });
  const places: number[] = [];
  for (let open = halves; places.length < MOST_LISTED; ) {
    const next = argMax(open);
    if (!(open[next] > WIDER * usual)) break;
    places.push(next);
    open = open.map((half, at) => (areApart(at, next) ? half : 0));
  }
  const about = `The ${BAND_NAME} of ${named(targetOf(encoding, target).name)} is usually ±${errorText(usual, relative)}`;
  const title = 'Where more rows would help most';
  if (places.length === 0) return section(title, html`<p>${about}, and nowhere much wider. No place stands out.</p>`);
  const widths = [
    [BAND_NAME, places.map((at) => `±${errorText(halves[at], relative)}`)],
    ['Times the usual', places.map((at) => figure(halves[at] / usual, 2))],
  ] as const;
  return section(
    title,
    html`<p>${about}. Among the rows it is widest at these places, where rows are sparse or readings scatter.</p>`,
    fittedTable(widths, { encoding, values: points, ranked, rows: places }, true),
  );
}

/** The page that `--report` writes. */
import { rankInputs } from '../analysis/sensitivity.ts';
import { argMax, quantile } from '../core/arrays.ts';
import { counted, percent } from '../core/words.ts';
import { targetNames, taskOf } from '../data/encoding.ts';
import type { ModelData } from '../model/model.ts';
import { abreast, chart } from './chart/chart.ts';
import { calibrationChart, classTable, matrixTable } from './confusion.ts';
import { type Details, detailsSection, sentences } from './details.ts';
import { effectSection } from './effects.ts';
import { agreementChart, coverageChart, errorMap, histogramChart, residualChart } from './errors.ts';
import { gapSection } from './gaps.ts';
import { type Content, html, note, page, section, table } from './page.ts';
import { rangeSection } from './ranges.ts';
import { rowList, worstFirst } from './row-list.ts';
import { shapeChart } from './shape.ts';
import { errorText } from './text.ts';
import { toleranceSection } from './tolerance.ts';
import { classesOf, describeRows, errorsOf, inputsInUse, numbersInUse, targetOf, type View } from './view.ts';

const MOST_TARGETS = 6;
/** A matrix of more classes needs the page's whole width. */
const MOST_BESIDE = 3;
const SHARES = [0.5, 0.75, 0.9, 0.95];

export interface Account {
  readonly model: ModelData;
  readonly view: View;
  readonly verdict: Content;
  /** What the rows of `view.judged` are, and how far their errors can be believed. */
  readonly judging: string;
  /** The positions of the targets, from the one that is predicted worst. */
  readonly weakestFirst: readonly number[];
  /** What was assumed about the table, as sentences. */
  readonly assumptions: readonly string[];
  readonly transforms: Readonly<Record<string, string>>;
  readonly details: Details;
}

const headingFor = ({ encoding }: View, target: number) =>
  targetNames(encoding).length > 1 && html`<h3>${targetNames(encoding)[target]}</h3>`;

function fitSection(view: View, targets: readonly number[]): Content {
  const isMap = view.encoding.output.task === 'regress' && numbersInUse(view.encoding).length === 2;
  const parts = targets.map((target) => {
    const shape = shapeChart(view, target);
    return shape && [headingFor(view, target), abreast([chart(shape), isMap && chart(errorMap(view, target))])];
  });
  return section('The fit', parts);
}

function classErrors(view: View, target: number): Content {
  const own = classesOf(view, target);
  if (!own) return false;
  const { classes, sample } = own;
  const both = [matrixTable(sample, classes), chart(calibrationChart(sample))];
  return [classTable(sample, classes), classes.length > MOST_BESIDE ? both : abreast(both)];
}

function errorSection(view: View, targets: readonly number[], judging: string): Content {
  const { encoding, judged, relative } = view;
  const about = html`<p class="message">${judging}</p>`;
  if (taskOf(encoding) === 'classify')
    return section(
      'Errors',
      about,
      targets.map((target) => [headingFor(view, target), classErrors(view, target)]),
    );
  const within = targets.map((target) => {
    const sizes = errorsOf(judged, target, relative).map(Math.abs);
    return [targetOf(encoding, target).name, ...SHARES.map((share) => errorText(quantile(sizes, share), relative))];
  });
  const charts = [agreementChart, residualChart, ...(targets.length === 1 ? [histogramChart, coverageChart] : [])];
  return section(
    'Errors',
    about,
    table([`Of ${describeRows(judged)}`, ...SHARES.map((share) => `${percent(share)} are within`)], within),
    targets.map((target) => [headingFor(view, target), abreast(charts.map((make) => chart(make(view, target))))]),
  );
}

function discountedSection(view: View, ranked: readonly number[]): Content {
  const { discounted, encoding } = view;
  if (!discounted) return false;
  const targets = encoding.output.task === 'regress' ? encoding.output.targets : [{ min: 0, max: 1 }];
  const misses = targets.map(({ min, max }, j) =>
    errorsOf(discounted, j, false).map((error) => Math.abs(error) / (max - min) || 0),
  );
  const rows = [...misses[0].keys()];
  const blamed = rows.map((row) => argMax(misses.map((own) => own[row])));
  return section(
    'Rows left out',
    html`<p>The fit left out ${counted(discounted.rows, 'row')} as outliers, and no error on this page counts them.
Check each in the source: if it is right, the model is wrong there.</p>`,
    [...new Set(blamed)].map((target) => [
      headingFor(view, target),
      rowList(
        view,
        discounted,
        target,
        rows.filter((row) => blamed[row] === target),
        ranked,
      ),
    ]),
  );
}

function worstSection(view: View, targets: readonly number[], ranked: readonly number[]): Content {
  const lists = targets.map((target) => {
    const rows = worstFirst(view, view.judged, target).slice(0, targets.length > 1 ? 5 : 10);
    return [headingFor(view, target), rowList(view, view.judged, target, rows, ranked)];
  });
  return section('Worst rows', note(`Among the ${describeRows(view.judged)}.`), lists);
}

export function fitReport(account: Account, title: string): string {
  const { model, view, weakestFirst } = account;
  const used = new Set(inputsInUse(view.encoding));
  const ranking = rankInputs(model, view.rows.inputs, view.rows.rows).filter(({ input }) => used.has(input));
  const ranked = ranking.map(({ input }) => input);
  const targets = weakestFirst.slice(0, MOST_TARGETS).sort((a, b) => a - b);
  return page(title, [
    account.verdict,
    weakestFirst.length > MOST_TARGETS &&
      note(`What follows is for the ${MOST_TARGETS} targets that are predicted worst.`),
    fitSection(view, targets),
    toleranceSection(view, targets, ranked),
    errorSection(view, targets, account.judging),
    worstSection(view, targets, ranked),
    discountedSection(view, ranked),
    gapSection(view, weakestFirst[0], ranked),
    effectSection(view, targets, ranking),
    rangeSection(view.encoding, account.transforms),
    section('Notes on the table', sentences(account.assumptions)),
    detailsSection(account.details, model.provenance),
  ]);
}

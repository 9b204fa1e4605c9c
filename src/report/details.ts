/** How the model was found, and how much of a network's capacity the rows put to use. */
import type { Provenance } from '../model/model.ts';
import type { Diagnosis } from '../papers/diagnostics/diagnose.ts';
import type { TracePoint } from '../training/trainer.ts';
import { abreast, type Caption, type Chart, chart } from './chart/chart.ts';
import { BLUE, colourOf, GREY } from './chart/colours.ts';
import { cloud, curve } from './chart/marks.ts';
import { scaleOver } from './chart/scale.ts';
import { type Content, type Html, html, note } from './page.ts';
import { unescaped } from './text.ts';

const MOST_POINTS = 1000;
const EVENTS = { reseed: 'units re-seeded', restart: 'restart', prune: 'pruned' };
/** Smaller shares of the largest value are rounding, and would only stretch the axis. */
const FLOOR = 1e-16;

const thinned = (trace: readonly TracePoint[]) =>
  trace.filter(({ event }, at) => event || at % Math.ceil(trace.length / MOST_POINTS) === 0 || at === trace.length - 1);
const stepsOf = (points: readonly TracePoint[]) => points.map(({ step }) => step);
const lossesOf = (points: readonly TracePoint[]) => points.map(({ loss }) => loss);

function lossChart(trace: readonly TracePoint[]): Chart | undefined {
  const points = thinned(trace.filter(({ loss }) => loss > 0 && Number.isFinite(loss)));
  if (points.length < 2) return undefined;
  const events = Object.entries(EVENTS)
    .map(([kind, name], index) => ({
      name,
      colour: colourOf(index + 1),
      own: points.filter(({ event }) => event === kind),
    }))
    .filter(({ own }) => own.length > 0);
  const rises = points.slice(1).some(({ loss }, at) => loss > points[at].loss)
    ? ' It may rise at a marked event, by chance between mini-batches, or while λ makes the worst rows count most.'
    : '';
  return {
    title: 'Learning curve.',
    about: `The mean loss on the training rows, with scaled targets.${rises}`,
    x: scaleOver('step', [stepsOf(points)], 'count'),
    y: scaleOver('mean loss', [lossesOf(points)], 'log'),
    key: events,
    marks: [
      curve(stepsOf(points), lossesOf(points), BLUE),
      ...events.map(({ own, colour }) => cloud(stepsOf(own), lossesOf(own), colour)),
    ],
  };
}

function lambdaChart(trace: readonly TracePoint[]): Chart | undefined {
  const points = thinned(trace).filter(({ lambda }) => lambda);
  if (points.length === 0) return undefined;
  const sizes = points.map(({ lambda = 0 }) => Math.abs(lambda));
  return {
    title: 'The tilt.',
    about: 'The larger λ is, the more the worst rows count. Below 0, they count less.',
    x: scaleOver('step', [stepsOf(trace)], 'count'),
    y: scaleOver(points.some(({ lambda = 0 }) => lambda < 0) ? '|λ|' : 'λ', [sizes], 'log'),
    marks: [curve(stepsOf(points), sizes, colourOf(4))],
  };
}

interface Series {
  readonly name: string;
  readonly colour: string;
  /** Largest first. */
  readonly values: readonly number[];
  /** The place of the first value. */
  readonly first?: number;
}

function spectrumChart(caption: Caption, label: string, series: readonly Series[]): Chart | undefined {
  const largest = Math.max(0, ...series.flatMap(({ values }) => values));
  const heights = series.map(({ values }) => values.filter((value) => value > FLOOR * largest));
  if (heights.flat().length < 2) return undefined;
  const places = series.map(({ first = 1 }, own) => heights[own].map((_, at) => first + at));
  const marks = series.map(({ colour }, own) => cloud(places[own], heights[own], colour));
  return {
    ...caption,
    x: scaleOver('largest first', places, 'count'),
    y: scaleOver(label, heights, 'log'),
    key: series,
    marks,
  };
}

function spectra({ hessian, layers }: Diagnosis): (Chart | undefined)[] {
  return [
    hessian &&
      spectrumChart({ title: "The Hessian's spectrum.", about: 'How firmly the rows set the weights.' }, 'eigenvalue', [
        { name: 'set by the rows', colour: BLUE, values: hessian.eigenvalues.slice(0, hessian.rank) },
        { name: 'hardly set', colour: GREY, values: hessian.eigenvalues.slice(hessian.rank), first: hessian.rank + 1 },
      ]),
    spectrumChart(
      { title: 'The hidden units.', about: 'Tiny values show units that add little.' },
      'singular value',
      layers.map(({ layer, singularValues = [] }, at) => ({
        name: `layer ${layer}`,
        colour: colourOf(at),
        values: singularValues,
      })),
    ),
  ];
}

export interface Details {
  /** What the model is, why training stopped, and what was chosen, as sentences. */
  readonly remarks: readonly string[];
  /** Empty unless it is the course of the saved network alone. */
  readonly trace: readonly TracePoint[];
  /** Of the first dense network. */
  readonly diagnosis?: Diagnosis & { readonly findings: readonly string[] };
}

export const sentences = (all: readonly string[]): Content =>
  all.length > 0 && html`<ul>${all.map((own) => html`<li class="message">${unescaped(own)}</li>`)}</ul>`;

export function detailsSection({ remarks, trace, diagnosis }: Details, { kernels, options }: Provenance): Html {
  const drawn = (charts: readonly (Chart | undefined)[]) => abreast(charts.map((own) => own && chart(own)));
  const given = JSON.stringify(options);
  return html`<details class="technical"><summary>Technical details</summary>
${sentences(remarks)}${drawn([lossChart(trace), lambdaChart(trace)])}
${diagnosis && [html`<h3>Rank of the network ${diagnosis.network}</h3>`, sentences(diagnosis.findings), drawn(spectra(diagnosis))]}
${note(html`Fitted by tightfit on ${kernels}, with ${given === '{}' ? 'the default options' : html`the options <code>${given}</code>`}.`)}
</details>`;
}

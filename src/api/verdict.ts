/** The top of the report: whether the model is worth using, and how far that can be believed. */

import { capitalised, counted, figure, percent } from '../core/words.ts';
import { type Html, html, note, table } from '../report/page.ts';
import { errorText, named, namedAll, unescaped } from '../report/text.ts';
import { chosenClasses, classesOf, rowsWhere, type View } from '../report/view.ts';
import type { Evaluation } from './evaluation.ts';
import { mainError } from './evaluation.ts';
import { heldOutRemarks } from './held-out.ts';
import type { Summary } from './result.ts';
import { missesTolerance } from './tolerance.ts';

/** A model is weak if it leaves this share of the baseline's error, and a class is missed if less of it is found. */
const HALF = 0.5;
const NEARLY_ALL = 0.8;
/** An error that is this many times another is worth telling apart from it. */
const WELL_ABOVE = 1.5;
/** A linear fit must be below this share of the model's error to count as better. */
const CLEARLY = 0.9;
const FEW_ROWS = 20;
const MOST_IN_WORDS = 3;

const judgedErrors = ({ heldOut, kept, training }: Summary) => heldOut ?? kept ?? training;

/** The share of the baseline's error that the model leaves. */
const leftOf = (summary: Summary, target: string) =>
  mainError(summary.baseline, target) > 0
    ? mainError(judgedErrors(summary), target) / mainError(summary.baseline, target)
    : 0;

export const weakestFirst = (summary: Summary): number[] =>
  [...summary.targets.keys()].sort((a, b) => leftOf(summary, summary.targets[b]) - leftOf(summary, summary.targets[a]));

const baselineOf = ({ task }: Summary) =>
  `always answering ${task === 'classify' ? 'the commonest class' : 'the mean'}`;

function comparison(summary: Summary, target: string): string {
  const [errors, { baseline, relative }] = [judgedErrors(summary), summary];
  const rows = summary.heldOut ? 'On rows that it has not seen' : 'On the rows that it was trained on';
  if (errors.errorRate !== undefined)
    return `${rows}, the model gets ${named(target)} wrong in ${percent(mainError(errors, target))} of cases, against ${percent(mainError(baseline, target))} by ${baselineOf(summary)}.`;
  const [typical, worst, usual] = [errors.rmse[target], errors.maxError[target], mainError(baseline, target)].map(
    (error) => errorText(error, relative),
  );
  return `${rows}, ${named(target)} is typically off by ${typical}, against ${usual} by ${baselineOf(summary)}. The worst error is ${worst}.`;
}

/** Classes that the model mostly misses, or on which it was never tried. */
function classCautions({ targets }: Summary, view: View): string[] {
  if (view.judged.kind === 'training') return [];
  const all = targets.flatMap((target, j) => {
    const own = classesOf(view, j);
    if (!own) return [];
    const [{ classes, sample }, chosen] = [own, chosenClasses(own.sample)];
    return classes.map((name, index) => {
      const rows = rowsWhere(sample.targets[0], index);
      const recall = rows.filter((row) => chosen[row] === index).length / rows.length;
      return { name: targets.length > 1 ? `${target}: ${name}` : name, rows: rows.length, recall };
    });
  });
  const missed = all.filter(({ recall }) => recall < HALF).sort((a, b) => a.recall - b.recall);
  const [others, untried] = [missed.slice(MOST_IN_WORDS), all.filter(({ rows }) => rows === 0)].map((own) =>
    own.map(({ name }) => name),
  );
  const kind = `${view.judged.kind} row`;
  return [
    ...missed
      .slice(0, MOST_IN_WORDS)
      .map(
        ({ name, rows, recall }) =>
          `It mostly misses ${named(name)}, and finds ${percent(recall)} of its ${counted(rows, kind)}.`,
      ),
    ...(others.length > 0 ? [`It also mostly misses ${namedAll(others)}.`] : []),
    ...(untried.length > 0
      ? [`There is no ${kind} of ${namedAll(untried)}, so nothing shows that the model finds it.`]
      : []),
  ];
}

/** The fit says in a note where it could not hold out a level. */
export const isUnchecked = (note: string): boolean => note.startsWith('The table cannot show');

function cautionsOf(summary: Summary, view: View): string[] {
  const { targets, heldOut, linear, latest, relative, stoppedEarly, notes } = summary;
  const beaten = targets.filter((name) => mainError(linear, name) < CLEARLY * mainError(heldOut, name));
  const [drifting] = targets.filter((name) => mainError(latest, name) > WELL_ABOVE * mainError(heldOut, name));
  const beyond = targets.filter((name) => (heldOut?.maxError?.[name] ?? 0) > (view.tolerance ?? Infinity));
  const asShare = relative || summary.task === 'classify';
  return [
    ...classCautions(summary, view),
    drifting !== undefined &&
      `It does worse on later dates: fitted to the earlier rows, its error in ${named(drifting)} on the latest is ${errorText(mainError(latest, drifting), asShare)}.`,
    summary.stop === 'tolerance-met' &&
      beyond.length > 0 &&
      `Some held-out rows are off by more than the tolerance, in ${namedAll(beyond)}.`,
    stoppedEarly && 'Training was cut short, so a full run may do better.',
    beaten.length > 0 && `A linear fit does better on ${namedAll(beaten)}.`,
    view.judged.kind === 'held-out' &&
      view.judged.rows < FEW_ROWS &&
      `The errors rest on only ${counted(view.judged.rows, 'held-out row')}, so they are rough.`,
    ...notes.filter(isUnchecked).map(unescaped),
  ].filter((caution) => caution !== false);
}

function headlineOf(summary: Summary, isMissed: boolean, cautions: number): [tone: string, text: string] {
  const { targets, noBetter, heldOut, stop } = summary;
  const which = (names: readonly string[]) => (names.length < targets.length ? ` for ${namedAll(names)}` : '');
  const weak = targets.filter((name) => leftOf(summary, name) > HALF);
  if (stop === 'diverged') return ['bad', 'Do not use this model: training diverged.'];
  if (noBetter.length > 0)
    return ['bad', `Do not use this model${which(noBetter)}: it is no better than ${baselineOf(summary)}.`];
  if (isMissed) return ['bad', 'The tolerance was not met.'];
  if (!heldOut) return ['warn', 'This model is unchecked: no rows were held out, so try it on new data first.'];
  const left = Math.max(...targets.map((name) => leftOf(summary, name)));
  if (weak.length > 0) {
    const removed = `${weak.length > 1 ? 'as little as' : 'only'} ${figure(100 * (1 - left), 2)}%`;
    const claim = `This model is weak${which(weak)}: it removes ${removed} of the error of ${baselineOf(summary)}.`;
    return [left > NEARLY_ALL ? 'bad' : 'warn', claim];
  }
  // Over many decades, the mean is so far off that beating it says nothing.
  const loose = targets.filter((name) => summary.relative && mainError(heldOut, name) > HALF / 2);
  if (loose.length > 0)
    return ['warn', `This model is weak${which(loose)}: it is typically off by more than a quarter of the value.`];
  const gain = 1 / left;
  const times = gain > 1000 ? 'far more' : `${targets.length > 1 ? 'at least ' : ''}${figure(gain, 2)} times as`;
  const claim = `This model is ${times} accurate ${gain > 1000 ? 'than' : 'as'} ${baselineOf(summary)}`;
  return cautions > 0 ? ['warn', `${claim}, but use it with care.`] : ['good', `${claim}.`];
}

function errorTable(summary: Summary, supplied?: Evaluation): Html {
  const { targets, training, kept, heldOut, known, latest, linear, baseline, relative } = summary;
  const on = heldOut ? 'held-out rows' : 'training rows';
  const accounts = Object.entries({
    'Held-out rows': heldOut,
    'Held out, within known settings': known,
    'The latest rows': latest,
    'Supplied rows': supplied,
    'Training rows': kept ?? training,
    [`A linear fit, on ${on}`]: linear,
    [`The ${summary.task === 'classify' ? 'commonest class' : 'mean'}, on ${on}`]: baseline,
  }).flatMap(([label, errors]) => (errors ? { label, errors } : []));
  const show = (value = Number.NaN) => errorText(value, relative);
  if (training.errorRate !== undefined)
    return table(
      ['Measured on', ...(targets.length > 1 ? targets.map((name) => `Wrong in ${name}`) : ['Classified wrongly'])],
      accounts.map(({ label, errors }) => [label, ...targets.map((name) => percent(mainError(errors, name)))]),
    );
  if (targets.length === 1)
    return table(
      ['Measured on', 'Typical error (RMSE)', 'Mean error', 'Worst error'],
      accounts.map(({ label, errors: { rmse, mae, maxError } }) => [
        label,
        ...[rmse, mae, maxError].map((own) => show(own?.[targets[0]])),
      ]),
    );
  const shown = accounts.filter(({ errors }) => errors !== linear);
  return html`${note('The typical error (RMSE) of each target.')}${table(
    ['Target', ...shown.map(({ label }) => label), `Worst error, on ${on}`],
    targets.map((name) => [
      name,
      ...shown.map(({ errors }) => show(mainError(errors, name))),
      show(judgedErrors(summary).maxError?.[name]),
    ]),
  )}`;
}

/** `supplied` has the errors on the report's rows, where those are not the fit's. */
export function verdictSection(summary: Summary, view: View, supplied?: Evaluation): Html {
  const { targets, discounted, stopReason } = summary;
  const cautions = cautionsOf(summary, view);
  const [tone, headline] = headlineOf(summary, missesTolerance(summary, view.tolerance), cautions.length);
  const described = weakestFirst(summary)
    .slice(0, MOST_IN_WORDS)
    .sort((a, b) => a - b);
  const facts = [
    ...(view.tolerance === undefined ? [] : [capitalised(unescaped(stopReason))]),
    ...described.map((target) => comparison(summary, targets[target])),
    ...(discounted
      ? [`Left out as outliers: ${discounted.length > 0 ? counted(discounted.length, 'row') : 'no rows'}.`]
      : []),
  ];
  return html`<div class="verdict ${tone}"><p>${headline}</p>${facts.map((fact) => html`<p class="message">${fact}</p>`)}
${cautions.length > 0 && html`<ul>${cautions.map((caution) => html`<li class="message">${caution}</li>`)}</ul>`}</div>
${errorTable(summary, supplied)}${heldOutRemarks(summary).map(note)}`;
}

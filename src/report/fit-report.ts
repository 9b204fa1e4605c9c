/** The page that `--report` writes. */
import type { PlotOptions } from '@observablehq/plot';
import { rankInputs, type Sensitivity } from '../analysis/sensitivity.ts';
import { indices } from '../core/arrays.ts';
import { counted, quoted } from '../core/words.ts';
import { targetNames } from '../data/encoding.ts';
import type { Table } from '../data/table.ts';
import type { ModelData } from '../model/model.ts';
import type { Recipe } from '../options/fit.ts';
import type { Diagnosis } from '../training/diagnostics/diagnose.ts';
import type { TracePoint } from '../training/trainer.ts';
import { calibrationPlot, classTable, MOST_CLASSES, matrixPlot } from './confusion.ts';
import { effectPlots, rankingPlot } from './effects.ts';
import { agreementPlot, coveragePlot, errorMap, histogramPlot, residualPlot } from './errors.ts';
import { lambdaPlot, lossPlot } from './learning.ts';
import { colourOf } from './marks.ts';
import { type Content, Html, html, page } from './page.ts';
import { provenanceSection } from './provenance.ts';
import { hessianPlot, layerPlot } from './rank.ts';
import { inputsInUse, numberInputs, shapePlot } from './shape.ts';
import { chart, svg } from './svg.ts';
import { type View, viewOf } from './view.ts';
import { worstRows } from './worst.ts';

const MOST_TARGETS = 6;
const MOST_RANKED = 16;
const MOST_EFFECTS = 8;
const MOST_CLASS_CURVES = 5;
/** A matrix of more classes needs the page's whole width. */
const MOST_BESIDE = 12;
const WIDE = { width: 952, height: 320 };

/** Nothing, where there is nothing to show. */
const section = (title: string, ...parts: Content[]) => parts.flat().some(Boolean) && html`<h2>${title}</h2>${parts}`;
const note = (text: Content) => html`<p class="note">${text}</p>`;

type Captioned = readonly [plot: PlotOptions | undefined, caption: string];

/** Plots two abreast, or one across the page. */
function row(plots: readonly Captioned[]): Content {
  const known = plots.filter(([plot]) => plot);
  const charts = known.map(([plot, caption]) => chart({ ...plot, ...(known.length === 1 && WIDE) }, caption));
  return known.length > 1 ? html`<div class="grid">${charts}</div>` : charts;
}

function fitSection(view: View, targets: readonly number[], relative: boolean): Content {
  const plots = targets.flatMap((target) => shapePlot(view, target) ?? []);
  const isMap = numberInputs(view).length === 2;
  if (plots.length === 0) return false;
  if (view.encoding.output.task === 'classify') {
    const caption = isMap ? 'The region of each class, under the rows.' : 'The probability of each class.';
    return section('The fit', chart({ ...plots[0], ...(isMap ? { width: 620, height: 540 } : WIDE) }, caption));
  }
  if (!isMap) return section('The fit', row(plots.map((plot) => [plot, 'The model over the data.'])));
  const maps = plots.flatMap((plot, target): Captioned[] => [
    [plot, 'The model over its two inputs.'],
    [errorMap(view, target, relative), 'The rows, with the tenth that it predicts worst in colour.'],
  ]);
  return section('The fit', row(maps));
}

function errorSection(view: View, targets: readonly number[], relative: boolean): Content {
  const names = targetNames(view.encoding);
  const plots = targets.flatMap((target): Captioned[] => [
    [agreementPlot(view, target), 'A perfect fit lies on the diagonal.'],
    [residualPlot(view, target, relative), 'Predicted minus actual. A pattern is something missed.'],
  ]);
  if (targets.length === 1)
    plots.push(
      [histogramPlot(view, 0, relative), 'How the errors are spread.'],
      [coveragePlot(view, 0, relative), 'How many rows are within a given error.'],
    );
  const only = names.length > targets.length ? ` Only the first ${targets.length} targets are drawn.` : '';
  const about = `Over ${counted(view.rows, 'row')}. Rows that a model was trained on flatter it.${only}`;
  return section('Errors', note(about), row(plots));
}

function confusionSection(view: View, classes: readonly string[]): Content {
  const only = classes.length > MOST_CLASSES ? ` Only the ${MOST_CLASSES} classes missed most often are shown.` : '';
  const matrix = chart(matrixPlot(view, classes), `Rows of each class, by the class they were given.${only}`);
  const calibration = chart(calibrationPlot(view), 'On the diagonal, probabilities can be believed.');
  const [above, beside] = classes.length > MOST_BESIDE ? [matrix, false as const] : [false as const, matrix];
  return section(
    'Confusion matrix',
    above,
    html`<div class="grid">${beside}${calibration}${classTable(view, classes)}</div>`,
  );
}

function effectSection(view: View, targets: readonly number[], ranking: readonly Sensitivity[]): Content {
  if (ranking.length < 2) return false;
  const { output } = view.encoding;
  const classes = output.task === 'classify' ? output.classes.slice(0, MOST_CLASS_CURVES) : undefined;
  const groups = classes ? [classes.map((_, index) => index)] : targets.map((target) => [target]);
  const key = classes?.map((name, index) => html` <span style="color: ${colourOf(index)}">■</span>&#160;${name}`);
  const band = ' Most rows follow a curve within the band, so a wide band shows that inputs act together.';
  const plots = effectPlots(
    view,
    ranking.slice(0, MOST_EFFECTS).map(({ input }) => input),
    groups,
  );
  const figureOf = (options: PlotOptions) => html`<figure>${new Html(svg(options))}</figure>`;
  return section(
    'Input effects',
    chart(rankingPlot(ranking.slice(0, MOST_RANKED)), 'The inputs that the model leans on most.'),
    note([
      'The mean prediction as one input moves across its range and the others stay as they are.',
      ' If inputs are tied to each other in the data, this includes combinations that were never trained on.',
      key ?? band,
    ]),
    plots.map((own) => html`<div class="grid small">${own.map(figureOf)}</div>`),
  );
}

function rankSection({ diagnosis, model: { members } }: Fit): Content {
  if (!diagnosis) return false;
  return section(
    'Rank',
    members.length > 1 && note(`For the first of the ${members.length} networks, ${diagnosis.network}.`),
    html`<ul>${diagnosis.findings.map((finding) => html`<li>${finding}</li>`)}</ul>`,
    row([
      [hessianPlot(diagnosis), "The Hessian's spectrum: how firmly the rows set the weights."],
      [layerPlot(diagnosis), 'The hidden units. Tiny values show units that add little.'],
    ]),
  );
}

export interface Fit {
  readonly model: ModelData;
  readonly verdict: Html;
  readonly trace: readonly TracePoint[];
  /** Of the first network, if that is dense. */
  readonly diagnosis?: Diagnosis & { readonly findings: readonly string[] };
}

export function fitReport(fit: Fit, table: Table, title: string): string {
  const { model, verdict, trace } = fit;
  const { weight, relative = false }: Recipe = model.provenance.options;
  const view = viewOf(model, table, weight);
  const [{ output }, names, used] = [view.encoding, targetNames(view.encoding), new Set(inputsInUse(view))];
  const ranking = rankInputs(model, view.inputs, view.rows).filter(({ input }) => used.has(input));
  const ranked = ranking.map(({ input }) => input);
  const targets = Array.from(indices(Math.min(MOST_TARGETS, names.length)));
  const worst = targets.map((target) => [
    targets.length > 1 && html`<h3>${quoted(names[target])}</h3>`,
    worstRows(view, target, targets.length > 1 ? 5 : 10, ranked, relative),
  ]);
  const learning = row([
    [lossPlot(trace), 'The mean training loss, on scaled targets.'],
    [lambdaPlot(trace), 'The larger λ is, the more the worst rows count.'],
  ]);
  return page(title, [
    verdict,
    fitSection(view, targets, relative),
    output.task === 'classify' ? confusionSection(view, output.classes) : errorSection(view, targets, relative),
    section('Worst rows', worst),
    section('Learning curve', learning),
    effectSection(view, targets, ranking),
    rankSection(fit),
    provenanceSection(model),
  ]);
}

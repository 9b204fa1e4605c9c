/** One run, drawn as it goes. */
import type { FitResult, Progress, Table } from 'tightfit';
import { counted, describeNetworks, figure, percent } from '../src/core/words.ts';
import { measureErrors } from '../src/data/measures.ts';
import { prepare } from '../src/data/prepare.ts';
import type { Predictive } from '../src/model/lower.ts';
import { chart } from '../src/report/chart/chart.ts';
import { matrixTable } from '../src/report/confusion.ts';
import { agreementChart, residualChart } from '../src/report/errors.ts';
import { html } from '../src/report/page.ts';
import { shapeChart } from '../src/report/shape.ts';
import { STYLE } from '../src/report/style.ts';
import { interleaved, type View, viewOf } from '../src/report/view.ts';
import { sampleOf } from '../src/uncertainty/sample.ts';
import { make } from './dom.ts';

document.head.prepend(make('style', {}, STYLE));

const MOST_ROWS_DRAWN = 4000;
const LEAST_PAUSE_MS = 80;
/** Drawing rests this many times as long as it took, which leaves the page and the processor mostly free. */
const REST = 5;

type Scores = readonly (readonly [label: string, value: string])[];

function scoresOf(view: View): Scores {
  const errors = measureErrors(view.encoding, interleaved(view.rows.predicted), view.rows);
  return Array.isArray(errors) ? sizes(errors[0].rmse, errors[0].maxError) : [['Wrong', percent(errors.errorRate)]];
}

const sizes = (rmse: number, worst: number): Scores => [
  ['RMSE', figure(rmse)],
  ['Worst error', figure(worst)],
];

function finalScores({ model, summary }: FitResult, unseen?: Table): Scores {
  const { training, targets } = summary;
  const heldOut = unseen ? model.evaluate(unseen) : summary.heldOut;
  const [target] = targets;
  const own: Scores = training.rmse
    ? sizes(training.rmse[target], training.maxError[target])
    : [['Wrong', percent(training.errorRate)]];
  if (!heldOut) return own;
  const rows = unseen ? 'New points' : 'Held out';
  return [...own, [rows, heldOut.rmse ? figure(heldOut.rmse[target]) : percent(heldOut.errorRate)]];
}

export class Panel {
  private readonly bar = make('progress', { value: 0 });
  private readonly scores = make('dl');
  private readonly plots = make('div', { className: 'plots' });
  private readonly status = make('p', { className: 'note', role: 'status' });
  private sample?: Table;
  private shown?: { readonly view: View; readonly trace: FitResult['trace'] };
  private restsUntil = 0;

  constructor(private readonly root: HTMLElement) {
    root.append(this.bar, this.scores, this.plots, this.status);
    addEventListener('resize', () => this.draw());
  }

  /** Clears the panel for a run on these rows. */
  reset(table: Table): void {
    this.sample = table.rows > MOST_ROWS_DRAWN ? table.take(sampleOf(table.rows, MOST_ROWS_DRAWN)) : table;
    this.shown = undefined;
    this.bar.value = 0;
    for (const part of [this.scores, this.plots, this.status]) part.replaceChildren();
    this.root.dataset.state = 'waiting';
  }

  /** Shows that the run has begun, and from what, since its first news may take a while. */
  begin(start?: Predictive): void {
    this.bar.removeAttribute('value');
    this.status.textContent = 'Training…';
    if (start) this.show(start);
  }

  readonly onProgress = ({ stage, fraction, snapshot }: Progress): void => {
    this.bar.value = fraction;
    this.status.textContent = `${stage}…`;
    const start = performance.now();
    if (!snapshot || start < this.restsUntil) return;
    this.show(snapshot as Predictive);
    this.root.dataset.state = 'live';
    const end = performance.now();
    this.restsUntil = end + Math.max(LEAST_PAUSE_MS, REST * (end - start));
  };

  finish(result: FitResult, unseen?: Table): void {
    const { networks, weights, stopReason } = result.summary;
    this.show(result.model.data, finalScores(result, unseen), result.trace);
    this.bar.value = 1;
    this.status.textContent = `Network: ${describeNetworks(networks)}, ${counted(weights, 'weight')}. Stopped: ${stopReason}`;
    this.root.dataset.state = 'done';
  }

  private show(model: Predictive, final?: Scores, trace: FitResult['trace'] = []): void {
    if (!this.sample) return;
    const view = viewOf(model, prepare(this.sample, {}, model.encoding), 'training');
    const scores = final ?? scoresOf(view);
    this.scores.replaceChildren(...scores.flatMap(([label, value]) => [make('dt', {}, label), make('dd', {}, value)]));
    this.shown = { view, trace };
    this.draw();
  }

  private draw(): void {
    if (!this.shown) return;
    const { view } = this.shown;
    const [{ output }, shape] = [view.encoding, shapeChart(view)];
    const plots =
      output.task === 'regress'
        ? [chart(shape ?? agreementChart(view, 0)), chart(residualChart(view, 0))]
        : shape
          ? chart(shape)
          : matrixTable(view.rows, output.classes);
    this.plots.innerHTML = html`${plots}`.markup;
  }
}

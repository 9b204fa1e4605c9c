/** Models as they form: one for a user's table, and two side by side for a problem of the papers. */
import type { Table } from 'tightfit';
import { evaluationOf } from '../src/api/evaluation.ts';
import { constantMember } from '../src/auto/candidates/job.ts';
import { sampleOf } from '../src/core/sample.ts';
import { figure, percent } from '../src/core/words.ts';
import { encode, rowsOfExamples } from '../src/data/encode.ts';
import { targetNames } from '../src/data/encoding.ts';
import { measureErrors } from '../src/data/measures.ts';
import type { Prepared } from '../src/data/prepare.ts';
import type { Predictive } from '../src/model/lower.ts';
import { abreast, type Chart, chart } from '../src/report/chart/chart.ts';
import { matrixTable } from '../src/report/confusion.ts';
import { agreementChart, residualChart } from '../src/report/errors.ts';
import { type Content, html } from '../src/report/page.ts';
import { shapeChart } from '../src/report/shape.ts';
import { named } from '../src/report/text.ts';
import { describeRows, interleaved, rowsFor, type View, viewOf } from '../src/report/view.ts';
import { drawn } from './dom.ts';
import type { Data } from './reading.ts';

const MOST_ROWS_DRAWN = 2000;
const LEAST_PAUSE_MS = 80;
/** Drawing rests this many times as long as it took, which leaves the page and the processor mostly free. */
const REST = 5;

const sampled = (table: Table) =>
  table.rows > MOST_ROWS_DRAWN ? table.take(sampleOf(table.rows, MOST_ROWS_DRAWN)) : table;

function viewOver({ encoding, members }: Predictive, { table, unseen }: Data): View {
  const over = (rows: Table, kind: string) => viewOf({ encoding, members }, rowsFor(encoding, rows), kind);
  const view = over(sampled(table), 'training');
  return unseen ? { ...view, judged: over(unseen, 'new').rows } : view;
}

function scoreOf({ encoding, judged }: View): string {
  const errors = evaluationOf(encoding, measureErrors(encoding, interleaved(judged.predicted), judged));
  if (errors.errorRate !== undefined)
    return `On ${describeRows(judged)}, ${percent(errors.errorRate)} of the answers are wrong.`;
  const [name] = targetNames(encoding);
  return `On ${describeRows(judged)}, ${named(name)} is typically off by ${figure(errors.rmse[name])} (RMSE), and at worst by ${figure(errors.maxError[name])}.`;
}

/** Charts that are compared must share their scales. */
function onOneScale(charts: readonly Chart[]): Content[] {
  const [x, y] = (['x', 'y'] as const).map((axis) => ({
    ...charts[0][axis],
    low: Math.min(...charts.map((own) => own[axis].low)),
    high: Math.max(...charts.map((own) => own[axis].high)),
  }));
  return charts.map((own) => chart({ ...own, x, y, height: 220 }));
}

function panels(views: readonly View[]): Content {
  const { output } = views[0].encoding;
  const shapes = views.flatMap(
    (view) => shapeChart(view) ?? (output.task === 'regress' ? agreementChart(view, 0) : []),
  );
  const first = shapes.length === views.length ? onOneScale(shapes) : [];
  const second =
    output.task === 'regress'
      ? onOneScale(views.map((view) => residualChart(view, 0)))
      : views.map(({ judged }) => matrixTable(judged, output.classes));
  if (views.length === 1) return html`<h3>So far</h3><p>${scoreOf(views[0])}</p>${abreast([first[0], second[0]])}`;
  const titles = ['tightfit', 'Plain training'];
  return abreast(
    views.map(
      (view, at) =>
        html`<div class="racer"><h3>${titles[at]}</h3><p class="score">${scoreOf(view)}</p>${first[at]}${second[at]}</div>`,
    ),
  );
}

export const race = (models: readonly Predictive[], data: Data): HTMLElement =>
  drawn(panels(models.map((model) => viewOver(model, data))));

export class Live {
  private readonly models: Predictive[];
  private readonly views = new WeakMap<Predictive, View>();
  private restsUntil = 0;
  private timer?: ReturnType<typeof setTimeout>;

  /** Until there is a model, the baseline is drawn. */
  constructor(
    private readonly area: HTMLElement,
    private readonly data: Data,
    prepared: Prepared,
    private readonly ended: AbortSignal,
  ) {
    const { encoding, examples } = prepared;
    const rows = encode(encoding, rowsOfExamples(examples, sampleOf(examples.rows, MOST_ROWS_DRAWN)));
    const baseline = {
      encoding,
      members: [constantMember(rows, encoding.output.task === 'classify')],
    };
    this.models = data.unseen ? [baseline, baseline] : [baseline];
    this.offer(0, baseline);
    ended.addEventListener('abort', () => {
      clearTimeout(this.timer);
      area.replaceChildren();
    });
  }

  /** The latest model of each run is always drawn, after a rest if need be. */
  offer(run: number, snapshot: unknown): void {
    if (!snapshot || this.ended.aborted) return;
    this.models[run] = snapshot as Predictive;
    this.timer ??= setTimeout(() => this.draw(), this.restsUntil - performance.now());
  }

  private draw(): void {
    const start = performance.now();
    for (const model of this.models) if (!this.views.has(model)) this.views.set(model, viewOver(model, this.data));
    this.area.replaceChildren(drawn(panels(this.models.map((model) => this.views.get(model) as View))));
    const end = performance.now();
    [this.timer, this.restsUntil] = [undefined, end + Math.max(LEAST_PAUSE_MS, REST * (end - start))];
  }
}

/** One prediction, from a slider for each input. */
import type { Model } from 'tightfit';
import { figure, percent } from '../src/core/words.ts';
import { readCell } from '../src/data/cells.ts';
import { hasLabels, type InputEncoding, type NumberInput, outputWidth, targetNames } from '../src/data/encoding.ts';
import { kindOf } from '../src/report/axes.ts';
import { abreast, chart } from '../src/report/chart/chart.ts';
import { BLUE, colourOf, DISTINCT_COLOURS, ORANGE } from '../src/report/chart/colours.ts';
import { band, curve, rings } from '../src/report/chart/marks.ts';
import { type Scale, scaleOver, shareOf, valueAt } from '../src/report/chart/scale.ts';
import { type Content, html, note, table } from '../src/report/page.ts';
import { BAND_NAME, span } from '../src/report/shape.ts';
import { figureWithin, named, numberText } from '../src/report/text.ts';
import { inputsInUse, numbersInUse, targetOf } from '../src/report/view.ts';
import { drawn, make, optionsOf } from './dom.ts';
import { allColumns } from './outputs.ts';
import { reworded } from './words.ts';

const STEPS = 1000;
const CURVE_POINTS = 80;
const MOST = { sliders: 100, curves: 4, classes: 12 };

const rangeOf = (input: NumberInput): Scale => ({
  label: input.name,
  low: input.min,
  high: input.max,
  kind: kindOf(input),
});

/** A typed number or date. */
export const typedValue = (text: string): number => readCell(text.trim(), 'point');

export class Sliders {
  readonly element: HTMLElement;
  private readonly output = make('div', { id: 'prediction', ariaLive: 'polite' });
  private readonly charts = make('div');
  private readonly values: (number | string)[];
  private readonly writers = new Map<string, (value: number | string) => void>();
  /** The position of the input along which the model is drawn. */
  private along?: number;
  private frame?: number;

  constructor(private readonly model: Model) {
    const { encoding } = model.data;
    this.values = encoding.inputs.map((input) =>
      input.kind === 'category'
        ? input.categories[0]
        : this.rounded(input, input.date ? Math.round(input.fill) : valueAt(rangeOf(input), 0.5)),
    );
    [this.along] = numbersInUse(encoding);
    const used = inputsInUse(encoding);
    const controls = used.slice(0, MOST.sliders).map((at) => this.controlFor(encoding.inputs[at], at));
    const only =
      used.length > MOST.sliders &&
      drawn(note(`The other ${used.length - MOST.sliders} inputs stay in the middle of their ranges.`));
    this.element = make(
      'div',
      {},
      make(
        'div',
        { className: 'grid' },
        make('div', { className: 'sliders' }, ...controls, only),
        make('div', {}, this.output, this.charts),
      ),
    );
    this.draw();
  }

  set(inputs: Readonly<Record<string, number | string>>): void {
    for (const [name, value] of Object.entries(inputs)) this.writers.get(name)?.(value);
  }

  /** As it is shown, and still within the trained range. */
  private rounded(input: NumberInput, value: number): number {
    const shown = input.date && input.max - input.min > 30 ? Math.round(value) : typedValue(numberText(input, value));
    return Math.max(input.min, Math.min(input.max, shown));
  }

  private change(at: number, value: number | string): void {
    this.values[at] = value;
    if (numbersInUse(this.model.data.encoding).includes(at)) this.along = at;
    this.frame ??= requestAnimationFrame(() => this.draw());
  }

  private controlFor(input: InputEncoding, at: number): HTMLElement {
    const { name } = input;
    if (input.kind === 'category') {
      const list = make('select', {}, ...optionsOf(input.categories.map((own) => [own, own])));
      list.oninput = () => this.change(at, list.value);
      this.writers.set(name, (value) => {
        list.value = String(value);
        this.change(at, value);
      });
      return make('label', {}, make('span', {}, name), list);
    }
    const range = rangeOf(input);
    const [slider, field] = [make('input', { type: 'range', max: String(STEPS), ariaLabel: name }), make('input')];
    const slide = (value: number) => {
      slider.valueAsNumber = STEPS * shareOf(range, value) || 0;
      slider.ariaValueText = field.value;
    };
    const write = (value: number | string) => {
      field.value = input.date ? numberText(input, Number(value)) : figure(Number(value), 15);
      slide(Number(value));
    };
    const take = (value: number | string) => {
      write(value);
      this.change(at, value);
    };
    slider.oninput = () => take(this.rounded(input, valueAt(range, slider.valueAsNumber / STEPS)));
    field.oninput = () => {
      slide(typedValue(field.value));
      this.change(at, typedValue(field.value));
    };
    this.writers.set(name, take);
    write(this.values[at]);
    return make('div', {}, make('label', {}, make('span', {}, name), field), slider);
  }

  private predict(rows: (number | string)[][]) {
    return this.model.predictTable(rows, allColumns(this.model)).map(({ values }) => values);
  }

  /** In the columns of `predictTable`, the two ends of each target's interval follow the targets. */
  private endsOf<Values>(columns: readonly Values[], target: number): Values[] {
    const first = outputWidth(this.model.data.encoding) + 2 * target;
    return this.model.data.uncertainty ? columns.slice(first, first + 2) : [];
  }

  /** For a classifier: each answer, with the column of its probability. */
  private answers(): { name: string; column: number }[] | undefined {
    const { output } = this.model.data.encoding;
    if (output.task === 'classify') return output.classes.map((name, j) => ({ name, column: 1 + j }));
    if (!hasLabels({ output })) return undefined;
    return output.targets.map(({ name, classes }, j, all) => ({
      name: `${name}: ${classes?.[1]}`,
      column: all.length + j,
    }));
  }

  private prediction(): Content {
    const { encoding } = this.model.data;
    const values = this.predict([this.values]).map(([value]) => value);
    const warning =
      values.at(-1) === 1 && html`<p class="fault">No rows lie near these inputs, so this is a guess.</p>`;
    const ranked = this.answers()?.sort((a, b) => values[b.column] - values[a.column]);
    if (ranked) {
      const lines = ranked
        .slice(0, MOST.classes)
        .map(({ name, column }) => [name, percent(Number(values[column].toFixed(3)))]);
      return [table(['Answer', 'Probability'], lines), warning];
    }
    const lines = targetNames(encoding).map((name, j) => {
      const ends = this.endsOf(values, j);
      const show = (value: number) => figureWithin(value, ends[1] - ends[0], 4);
      return [name, html`<b>${show(values[j])}</b>`, ends.map(show).join(' to ') || '–'];
    });
    return [table(['Target', 'Predicted', BAND_NAME], lines), warning];
  }

  private slices(at: number): Content {
    const { encoding } = this.model.data;
    const range = rangeOf(encoding.inputs[at] as NumberInput);
    const [xs, here] = [span(range, CURVE_POINTS), Number(this.values[at])];
    const columns = this.predict([...xs, here].map((value) => this.values.with(at, value))).map((values) =>
      Array.from(values),
    );
    const [line, point] = [(values: number[]) => values.slice(0, -1), (values: number[]) => values.slice(-1)];
    const frame = {
      title: `Along ${named(range.label)},`,
      about: 'with the other inputs as set.',
      x: scaleOver(range.label, [xs, [here]], range.kind),
      height: 180,
    };
    const answers = this.answers();
    if (answers) {
      const key = answers.slice(0, DISTINCT_COLOURS).map((answer, j) => ({ ...answer, colour: colourOf(j) }));
      const marks = key.flatMap(({ colour, column }) => [
        curve(xs, line(columns[column]), colour),
        rings([here], point(columns[column]), colour),
      ]);
      return chart({ ...frame, y: scaleOver('probability', [[0, 1]]), key, marks });
    }
    const charts = targetNames(encoding)
      .slice(0, MOST.curves)
      .map((_, j) => {
        const target = targetOf(encoding, j);
        const ends = this.endsOf(columns, j).map(line);
        const marks = [
          ends.length > 0 && band(xs, ends[0], ends[1], ORANGE),
          curve(xs, line(columns[j]), ORANGE),
          rings([here], point(columns[j]), BLUE),
        ];
        const key = [ends.length > 0 && ({ name: BAND_NAME, colour: ORANGE, shape: 'band' } as const)];
        return chart({ ...frame, y: scaleOver(target.name, [columns[j], ...ends], kindOf(target)), key, marks });
      });
    return abreast(charts);
  }

  private draw(): void {
    this.frame = undefined;
    const unread = this.model.data.encoding.inputs.find((_, at) => Number.isNaN(this.values[at]));
    try {
      if (unread)
        throw new Error(
          `Type a ${'date' in unread && unread.date ? 'date such as 2024-12-31' : 'number'} for ${named(unread.name)}.`,
        );
      this.output.replaceChildren(drawn(this.prediction()));
      this.charts.replaceChildren(drawn(this.along !== undefined && this.slices(this.along)));
    } catch (error) {
      this.output.replaceChildren(make('p', { className: 'fault' }, reworded((error as Error).message)));
      this.charts.replaceChildren();
    }
  }
}

/** What each input does to the prediction. */
import { rankedFor, type Sensitivity } from '../analysis/sensitivity.ts';
import { indices, quantile, sum } from '../core/arrays.ts';
import { sampleOf } from '../core/sample.ts';
import { rangeOf, targetScale } from './axes.ts';
import { abreast, chart, strips } from './chart/chart.ts';
import { BLUE, colourOf } from './chart/colours.ts';
import { band, curve } from './chart/marks.ts';
import { scaleOver } from './chart/scale.ts';
import { type Content, html, note, section } from './page.ts';
import { span } from './shape.ts';
import { named } from './text.ts';
import { describeRows, targetOf, type View } from './view.ts';

const SAMPLE_ROWS = 100;
const STEPS = 40;
const MOST = { ranked: 16, inputs: 9, categories: 24, classes: 5 };

/** For each output and each of `values`, the outputs of a sample of the rows with one input set to that value. */
function outputsWith({ rows, predict }: View, position: number, values: Float64Array): Float64Array[][] {
  const sample = sampleOf(rows.rows, Math.ceil(SAMPLE_ROWS * Math.min(1, STEPS / values.length)));
  const { length } = sample;
  const cases = indices(length * values.length);
  const columns = rows.inputs.map((column, own) =>
    Float64Array.from(cases, (at) =>
      own === position ? values[Math.floor(at / length)] : column[sample[at % length]],
    ),
  );
  return predict(columns).map((outputs) =>
    Array.from(values, (_, step) => outputs.subarray(step * length, (step + 1) * length)),
  );
}

/** Partial dependence, and around it the range in which most rows' own curves lie, once each is centred. */
function effectOf(steps: readonly Float64Array[]) {
  const mean = steps.map((outputs) => sum(outputs) / outputs.length);
  const levels = steps[0].map((_, row) => (sum(steps.map((outputs) => outputs[row])) - sum(mean)) / steps.length);
  const centred = steps.map((outputs) => outputs.map((value, row) => value - levels[row]));
  const [low, high] = [0.1, 0.9].map((share) => centred.map((outputs) => quantile(outputs, share)));
  return { mean, low, high };
}
type Effect = ReturnType<typeof effectOf>;

/** On a logarithmic axis, curves are averaged and centred as logarithms. */
function logEffectOf(steps: readonly Float64Array[], sign: number): Effect {
  const own = effectOf(
    steps.map((outputs) => outputs.map((value) => Math.log(Math.max(sign * value, Number.MIN_VALUE)))),
  );
  const [mean, low, high] = [own.mean, own.low, own.high].map((values) =>
    values.map((value) => sign * Math.exp(value)),
  );
  return sign > 0 ? { mean, low, high } : { mean, low: high, high: low };
}

/** The categories that differ most from the usual one, in the order of their effects. */
function notableCategories(effects: readonly Effect[]): number[] {
  const usual = effects.map(({ mean }) => quantile(mean, 0.5));
  const gaps = effects[0].mean.map((_, at) => Math.max(...effects.map(({ mean }, j) => Math.abs(mean[at] - usual[j]))));
  const shown = [...gaps.keys()].sort((a, b) => gaps[b] - gaps[a]).slice(0, MOST.categories);
  return shown.sort((a, b) => effects[0].mean[b] - effects[0].mean[a]);
}

/** For each group of outputs, one small chart for each input, all on one scale. */
function effectCharts(view: View, positions: readonly number[], groups: readonly number[][]): Content[][] {
  const { inputs, output } = view.encoding;
  const swept = positions.map((position) => {
    const input = inputs[position];
    const values =
      input.kind === 'number' ? span(rangeOf(view, position), STEPS) : Float64Array.from(input.categories.keys());
    return { position, input, values, outputs: outputsWith(view, position, values) };
  });
  const isBanded = output.task === 'regress';
  return groups.map((group) => {
    const plain = isBanded ? targetScale(view, group[0], [view.rows.targets[group[0]]]) : undefined;
    const effect = (steps: Float64Array[]) =>
      plain?.kind === 'log' ? logEffectOf(steps, Math.sign(plain.low)) : effectOf(steps);
    const all = swept.map(({ outputs }) => group.map((j) => effect(outputs[j])));
    const y = isBanded
      ? targetScale(view, group[0], all.flat().flatMap(Object.values))
      : scaleOver('probability', [[0, 1]]);
    const key = isBanded ? [] : group.map((j, at) => ({ name: output.classes[j], colour: colourOf(at) }));
    return swept.map(({ position, input, values }, at) => {
      const [effects, [{ low, high }], title] = [all[at], all[at], input.name];
      if (input.kind === 'number') {
        const { label, kind } = rangeOf(view, position);
        const lines = effects.map(({ mean }, index) => curve(values, mean, colourOf(index)));
        const marks = [isBanded && band(values, low, high, BLUE), ...lines];
        return chart({
          title,
          about: '',
          x: { ...scaleOver(label, [values], kind), label: '' },
          y,
          key,
          marks,
          height: 150,
        });
      }
      const shown = notableCategories(effects);
      const lines = shown.map((index) => ({
        name: input.categories[index],
        bar: isBanded ? ([low[index], high[index]] as const) : undefined,
        dots: effects.map(({ mean }, own) => ({ value: mean[index], colour: colourOf(own) })),
      }));
      const about =
        shown.length < values.length ? `The ${shown.length} of ${values.length} that differ most from the rest.` : '';
      return strips({ title, about }, y, lines, key);
    });
  });
}

const firstOf = (shown: number, all: number, things: string) =>
  shown < all ? ` The first ${shown} of ${all} ${things} are drawn.` : '';

function rankingChart({ rows }: View, ranking: readonly Sensitivity[], title: string): Content {
  const ranked = ranking.slice(0, MOST.ranked);
  return strips(
    { title, about: `Over the ${describeRows(rows)}.${firstOf(ranked.length, ranking.length, 'inputs')}` },
    { ...scaleOver('share of the variation in the prediction, %', [[0, 100 * ranked[0].share || 100]]), low: 0 },
    ranked.map(({ name, share }) => ({ name, bar: [0, 100 * share] })),
  );
}

export function effectSection(view: View, targets: readonly number[], ranking: readonly Sensitivity[]): Content {
  const { encoding } = view;
  const { output } = encoding;
  if (ranking.length < 2 && !ranking.some(({ input }) => encoding.inputs[input].kind === 'category')) return false;
  const positions = ranking.slice(0, MOST.inputs).map(({ input }) => input);
  const classes = output.task === 'classify' ? output.classes : undefined;
  const groups = classes ? [[...classes.keys()].slice(0, MOST.classes)] : targets.map((target) => [target]);
  const barsFor = (target: number) =>
    rankingChart(
      view,
      rankedFor(ranking, target),
      `The inputs that the model leans on for ${named(targetOf(encoding, target).name)}.`,
    );
  const bars =
    groups.length > 1
      ? abreast(targets.map(barsFor))
      : rankingChart(view, ranking, 'The inputs that the model leans on.');
  return section(
    'What each input does',
    ranking.length > 1 && bars,
    note([
      'The mean prediction as one input moves across its range and the others stay as they are.',
      ' If inputs are tied to each other in the data, this includes combinations that were never trained on.',
      !classes && ' Most rows follow a curve within the band, so a wide band shows that inputs act together.',
      firstOf(positions.length, ranking.length, groups.length > 1 ? 'inputs, ranked over all targets,' : 'inputs'),
      classes && firstOf(groups[0].length, classes.length, 'classes'),
    ]),
    effectCharts(view, positions, groups).map((charts, at) => [
      groups.length > 1 && html`<h3>${targetOf(encoding, targets[at]).name}</h3>`,
      abreast(charts, 'small'),
    ]),
  );
}

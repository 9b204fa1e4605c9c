/** What each input does to the prediction. */
import { areaY, barX, dot, type Markish, type PlotOptions, ruleX } from '@observablehq/plot';
import type { Sensitivity } from '../analysis/sensitivity.ts';
import { indices, quantile, sum } from '../core/arrays.ts';
import { sampleOf } from '../uncertainty/sample.ts';
import { axis, BLUE, clipped, colourOf, FRAME, GREY } from './marks.ts';
import { curveOf, inputAxis, span } from './shape.ts';
import { outputsOf, type View } from './view.ts';

const SAMPLE_ROWS = 100;
const STEPS = 40;
const MOST_CATEGORIES = 12;

export function rankingPlot(ranked: readonly Sensitivity[]): PlotOptions {
  const [shown, shares] = [ranked.map(({ name }) => clipped(name, 24)), ranked.map(({ share }) => 100 * share)];
  return {
    ...FRAME,
    width: 620,
    height: 48 + 22 * shown.length,
    marginTop: 4,
    marginLeft: 16 + 6.6 * Math.max(...shown.map(({ length }) => length)),
    grid: false,
    x: axis('share of the variation in the prediction, %', { grid: true, inset: 0 }),
    y: { type: 'band', label: null, tickSize: 0, tickFormat: (at: number) => shown[at] },
    marks: [barX(shares, { x: shares, y: (_, at) => at, fill: BLUE }), ruleX([0], { stroke: GREY })],
  };
}

/** For each output and each of `values`, the outputs of a sample of the rows with one input set to that value. */
function outputsWith(view: View, position: number, values: Float64Array): Float64Array[][] {
  const sample = sampleOf(view.rows, SAMPLE_ROWS);
  const { length } = sample;
  const cases = indices(length * values.length);
  const columns = view.inputs.map((column, own) =>
    Float64Array.from(cases, (at) =>
      own === position ? values[Math.floor(at / length)] : column[sample[at % length]],
    ),
  );
  return outputsOf(view, columns).map((outputs) =>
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

/** For each group of outputs, one small plot for each input, all on one vertical scale. */
export function effectPlots(view: View, positions: readonly number[], groups: readonly number[][]): PlotOptions[][] {
  const { inputs, output } = view.encoding;
  const swept = positions.map((position) => {
    const input = inputs[position];
    const values =
      input.kind === 'number'
        ? span(input, STEPS)
        : Float64Array.from(indices(Math.min(MOST_CATEGORIES, input.categories.length)));
    return { input, values, effects: outputsWith(view, position, values).map(effectOf) };
  });
  const isBanded = output.task === 'regress';
  return groups.map((group) => {
    const drawn = swept.flatMap(({ effects }) => group.map((j) => effects[j]));
    const all = drawn.flatMap(({ mean, low, high }) => (isBanded ? [...mean, ...low, ...high] : mean));
    const label = output.task === 'classify' ? 'probability' : clipped(output.targets[group[0]].name, 30);
    const y = axis(label, { domain: [Math.min(...all), Math.max(...all)], ticks: 4 });
    const frame = { ...FRAME, width: 228, height: 190, marginLeft: 54, marginRight: 14, y };
    return swept.map(({ input, values, effects }) => {
      const [name, { low, high }] = [clipped(input.name, 30), effects[group[0]]];
      const band = { x: values, y1: low, y2: high, opacity: 0.2 };
      if (input.kind === 'number') {
        const marks = group.map((j, index) => curveOf(values, effects[j].mean, colourOf(index)));
        if (isBanded) marks.unshift(areaY(values, { ...band, fill: BLUE }));
        const x = inputAxis(input);
        return { ...frame, x: { ...x, label: name, ticks: x.type === 'log' ? x.ticks : 3 }, marks };
      }
      const tickFormat = (index: number) => clipped(input.categories[index], 8);
      const marks: Markish[] = group.map((j, at) => dot(values, { x: values, y: effects[j].mean, fill: colourOf(at) }));
      if (isBanded) marks.unshift(ruleX(values, { ...band, stroke: BLUE, strokeWidth: 8 }));
      const x = { type: 'point', label: name, tickFormat, tickRotate: values.length > 2 ? -40 : 0 } as const;
      return { ...frame, marginBottom: values.length > 2 ? 64 : 40, x, marks };
    });
  });
}

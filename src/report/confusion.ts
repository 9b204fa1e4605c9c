/** Where a classifier goes wrong. */
import { argMax, indices, sum } from '../core/arrays.ts';
import { percent } from '../core/words.ts';
import type { Chart } from './chart/chart.ts';
import { BLUE, GREY, ORANGE } from './chart/colours.ts';
import { cloud, curve } from './chart/marks.ts';
import { scaleOver } from './chart/scale.ts';
import { PAPER } from './chart/sizes.ts';
import { type Html, html, note, table } from './page.ts';
import { textWidth } from './text.ts';
import { chosenClasses, describeRows, type Sample } from './view.ts';

const MOST_IN_MATRIX = 12;
const MOST_LISTED = 100;
const BINS = 10;
/** The share that is right among fewer rows is mostly chance. */
const FEWEST_IN_BIN = 5;

/** How many rows of each actual class were given each class, and the classes from the least found to the most. */
function confusionOf(sample: Sample, classes: readonly string[]) {
  const chosen = chosenClasses(sample);
  const counts = classes.map(() => classes.map(() => 0));
  for (let row = 0; row < sample.rows; row++) counts[sample.targets[0][row]][chosen[row]]++;
  const found = counts.map((own, index) => own[index] / sum(own) || 0);
  return { counts, worstFirst: [...indices(classes.length)].sort((a, b) => found[a] - found[b]) };
}

export function matrixTable(sample: Sample, classes: readonly string[]): Html {
  const { counts, worstFirst } = confusionOf(sample, classes);
  const shown = worstFirst.slice(0, MOST_IN_MATRIX).sort((a, b) => a - b);
  const hasOthers = shown.length < classes.length;
  const isNumbered = sum(shown.map((index) => textWidth(classes[index], PAPER.font))) > PAPER.width / 3;
  const cell = (count: number, actual: number, colour: string) => {
    const strength = Math.round(12 + 50 * Math.sqrt(count / sum(counts[actual])));
    return (
      count > 0 &&
      html`<span style="background: color-mix(in srgb, ${colour} ${strength}%, transparent)">${count}</span>`
    );
  };
  const lines = shown.map((actual, at) => [
    html`${isNumbered && `${at + 1}: `}${classes[actual]}`,
    ...shown.map((given) => cell(counts[actual][given], actual, given === actual ? BLUE : ORANGE)),
    ...(hasOthers ? [cell(sum(counts[actual].filter((_, given) => !shown.includes(given))), actual, ORANGE)] : []),
  ]);
  const heads = [...shown.map((index, at) => (isNumbered ? at + 1 : classes[index])), ...(hasOthers ? ['other'] : [])];
  const only = hasOthers && ` Only the ${MOST_IN_MATRIX} classes that are found least often are shown.`;
  return html`<div>${note([`The ${describeRows(sample)}, with a column for each class that the model gave.`, only])}
${table(['Actual class', ...heads], lines, 'matrix')}</div>`;
}

export function classTable(sample: Sample, classes: readonly string[]): Html {
  const { counts, worstFirst } = confusionOf(sample, classes);
  const share = (part: number, whole: number) => (whole ? percent(part / whole) : '–');
  const lines = worstFirst.slice(0, MOST_LISTED).map((index) => {
    const [right, actual, given] = [counts[index][index], sum(counts[index]), sum(counts.map((own) => own[index]))];
    const mistake = right < actual ? classes[argMax(counts[index].with(index, -1))] : '–';
    return [classes[index], actual, share(right, actual), share(right, given), mistake];
  });
  const only = classes.length > MOST_LISTED && ` Only the ${MOST_LISTED} that are found least often are listed.`;
  return html`${note([`Each class, on the ${describeRows(sample)}.`, only])}
${table(['Class', 'Rows', 'Found (recall)', 'Right when given (precision)', 'Most often taken for'], lines)}`;
}

export function calibrationChart(sample: Sample): Chart {
  const bins = Array.from({ length: BINS }, () => ({ rows: 0, claimed: 0, right: 0 }));
  chosenClasses(sample).forEach((choice, row) => {
    const probability = sample.predicted[choice][row];
    const bin = bins[Math.min(BINS - 1, Math.floor(probability * BINS))];
    bin.rows++;
    bin.claimed += probability;
    bin.right += Number(choice === sample.targets[0][row]);
  });
  const filled = bins.filter(({ rows }) => rows >= FEWEST_IN_BIN);
  const [x, y] = (['claimed', 'right'] as const).map((name) => filled.map((bin) => (100 * bin[name]) / bin.rows));
  return {
    title: 'Whether the probabilities can be believed.',
    about: `On the diagonal they can. Each dot is ${FEWEST_IN_BIN} or more of the ${describeRows(sample)}.`,
    x: scaleOver('probability given to the chosen class, %', [[0, 100]]),
    y: scaleOver('rows that were right, %', [[0, 100]]),
    marks: [curve([0, 100], [0, 100], GREY, 1), curve(x, y, BLUE), cloud(x, y, BLUE)],
  };
}

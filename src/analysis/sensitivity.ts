/** Which inputs matter: what becomes of the predictions when one input takes another row's value. */

import { indices, pick, sum } from '../core/arrays.ts';
import { sampleOf } from '../core/sample.ts';
import { outputWidth } from '../data/encoding.ts';
import type { RawColumns } from '../data/match.ts';
import { predictColumns } from '../engine/predict/columns.ts';
import type { Predictive } from '../model/lower.ts';
import { rowsOf } from '../uncertainty/rows.ts';
import { rawJacobian } from './jacobian.ts';
import { predictionWork } from './outputs.ts';

export interface Sensitivity {
  readonly name: string;
  /** The input's position in the model. */
  readonly input: number;
  /** Its part of the variance that all inputs cause, in all targets together. The shares sum to 1, unless the model is constant. */
  readonly share: number;
  /** For each target or class, the standard deviation that this input causes, in the target's units or as a probability. */
  readonly effects: readonly number[];
}

/** The same inputs, with their shares in one target alone, and in that order. */
export function rankedFor(ranking: readonly Sensitivity[], target: number): Sensitivity[] {
  const total = sum(ranking.map(({ effects }) => effects[target] ** 2)) || 1;
  return ranking.map((own) => ({ ...own, share: own.effects[target] ** 2 / total })).sort((a, b) => b.share - a.share);
}

/** Multiply-adds to spend, and the rows that this may come to. */
const WORK = 6e9;
const ROWS = { least: 16, most: 2000 };
/** A derivative costs about as much as this many predictions, so with more inputs it takes the place of the exchange. */
const DERIVATIVE_COST = 20;

/** The inputs, the most influential first, measured on a sample of these rows. */
export function rankInputs(model: Predictive, columns: RawColumns, rows: number): Sensitivity[] {
  const { inputs, output } = model.encoding;
  const width = outputWidth(model.encoding);
  const passes = Math.min(inputs.length, DERIVATIVE_COST * (width + 4));
  const affordable = Math.floor(WORK / passes / predictionWork(model));
  const sample = sampleOf(rows, Math.max(ROWS.least, Math.min(ROWS.most, affordable)));
  const count = sample.length;
  const own = rowsOf(columns, sample);
  const nextRows = indices(count).map((row) => (row + 1) % count);
  const others = own.map((values) => pick(values, nextRows));

  const unitOf = (j: number) => (output.task === 'regress' ? output.targets[j].scale || 1 : 1);
  const squares = inputs.map(() => new Float64Array(width));
  const isExchanged = inputs.map(({ kind }) => kind === 'category' || passes === inputs.length);
  const predict = predictColumns(model);
  const before = predict(own, count);
  squares.forEach((totals, input) => {
    if (!isExchanged[input]) return;
    const after = predict(own.with(input, others[input]), count);
    for (let at = 0; at < after.length; at++)
      totals[at % width] += ((after[at] - before[at]) / unitOf(at % width)) ** 2;
  });
  const jacobian = isExchanged.includes(false) && rawJacobian(model);
  for (let row = 0; jacobian && row < count; row++)
    jacobian(own.map((values) => values[row])).forEach((slopes, j) => {
      for (const [input, slope] of slopes.entries())
        squares[input][j] += ((slope * (others[input][row] - own[input][row])) / unitOf(j)) ** 2 || 0;
    });

  const total = sum(squares.map(sum)) || 1;
  // The difference of two draws has twice the variance of one.
  const effectOf = (square: number, j: number) => unitOf(j) * Math.sqrt(square / (2 * count));
  return inputs
    .map(({ name }, input) => ({
      name,
      input,
      share: sum(squares[input]) / total,
      effects: Array.from(squares[input], effectOf),
    }))
    .sort((a, b) => b.share - a.share);
}

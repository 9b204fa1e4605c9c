/**
 * A fixed first layer that spreads each input over soft steps at its quantiles. A network behind it can then bend
 * wherever there are rows, however skewed or lumpy the input is.
 */

import type { Dataset } from '../../data/dataset.ts';
import { denseNetwork, type Member, placeLayers } from '../../network/network.ts';
import { policy } from '../policy.ts';

/** tanh(slope · x + offset) of one input, times `gain`. */
export interface Knot {
  readonly input: number;
  readonly slope: number;
  readonly offset: number;
  readonly gain: number;
}

const SAMPLE_ROWS = 20_000;

export function placeKnots({ x, rows, inputs }: Dataset, count: number): Knot[] {
  const taken = Math.min(rows, SAMPLE_ROWS);
  return Array.from({ length: inputs }).flatMap((_, input) => {
    const sorted = Float64Array.from(
      { length: taken },
      (_, i) => x[Math.floor((i * rows) / taken) * inputs + input],
    ).sort();
    const edges = [
      ...new Set(Array.from({ length: count + 1 }, (_, i) => sorted[Math.round((i * (taken - 1)) / count)])),
    ];
    const steps = edges.slice(1).map((high, i) => {
      const width = Math.max(high - edges[i], 1e-6);
      return { input, slope: 2 / width, offset: -(high + edges[i]) / width, gain: 1 };
    });
    return [
      { input, slope: 1 / policy.ensemble.stepReach, offset: 0, gain: policy.ensemble.stepReach },
      ...(steps.length > 1 ? steps : []),
    ];
  });
}

export function throughKnots(data: Dataset, knots: readonly Knot[]): Dataset {
  const x = new Float32Array(data.rows * knots.length);
  for (let row = 0, at = 0; row < data.rows; row++)
    for (const { input, slope, offset, gain } of knots)
      x[at++] = gain * Math.tanh(slope * data.x[row * data.inputs + input] + offset);
  return { ...data, inputs: knots.length, x };
}

/** One network that does the knots' work and then the member's. */
export function behindKnots({ network, weights }: Member, knots: readonly Knot[], inputs: number): Member {
  const front = denseNetwork([inputs, knots.length], 'tanh', 'tanh');
  const start = knots.length * (inputs + 1);
  const all = new Float64Array(start + weights.length);
  all.set(weights, start);
  const [{ units }] = placeLayers(network);
  knots.forEach(({ input, slope, offset, gain }, knot) => {
    // Rounded like the trained weights, so that the file can hold them all in float32.
    all[knot * (inputs + 1) + input] = Math.fround(slope);
    all[knot * (inputs + 1) + inputs] = Math.fround(offset);
    for (let unit = 0; unit < units; unit++) all[start + unit * (knots.length + 1) + knot] *= gain;
  });
  return { network: { input: front.input, layers: [...front.layers, ...network.layers] }, weights: all };
}

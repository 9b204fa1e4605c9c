/**
 * Variable projection (Golub and Pereyra): under squared error a linear last layer is solved for exactly at every
 * trial point. Descent then follows the long valleys in which units draw together and their weights grow and cancel.
 */
import { squared } from '../../criteria/losses/squared.ts';
import type { DenseEngine } from '../../engine/f64/engine.ts';
import type { NetworkObjective } from '../../engine/f64/objective.ts';
import { Cholesky } from '../../linalg/cholesky.ts';
import { type Network, placeLayers } from '../../network/network.ts';

const ROUNDING = 1e-15;

/** All outputs must weigh a row alike, and the solve must cost little beside a step. */
export function canProject({ criterion, engine: { data, network } }: NetworkObjective): boolean {
  const { fanIn } = placeLayers(network)[network.layers.length - 1];
  return criterion.loss === squared && (data.outputs === 1 || !data.errorScales) && fanIn < Math.min(data.rows, 500);
}

/** What each row is multiplied by in the least-squares problem. */
export function rowFactors(objective: NetworkObjective, weights: Float64Array): Float64Array {
  const { errorScales } = objective.engine.data;
  return objective.shares(weights).map((share, row) => Math.sqrt(2 * share) * (errorScales?.[row] ?? 1));
}

export function solveLastLayer(engine: DenseEngine, weights: Float64Array, decay: Float64Array, factors: Float64Array) {
  const { offset, units, fanIn } = placeLayers(engine.network)[engine.network.layers.length - 1];
  const gram = engine.lastLayerGram(weights, factors);
  const [size, upper] = [fanIn + 1, gram.upper()];
  const shift = new Float64Array(size);
  for (let i = 0; i < size; i++) shift[i] = decay[offset + i] + ROUNDING * upper[i * (gram.stride + 1)];
  const factor = Cholesky.of({ ...gram, size }, shift);
  const slopes = new Float64Array(size);
  const solved = weights.slice();
  for (let unit = 0; factor && unit < units; unit++) {
    // Solving for the correction keeps the digits that the normal equations would lose.
    const at = offset + unit * size;
    for (let i = 0; i < size; i++) slopes[i] = upper[i * gram.stride + size + unit] + decay[at + i] * weights[at + i];
    const correction = factor.solve(slopes);
    for (let i = 0; i < size; i++) solved[at + i] -= correction[i];
  }
  return solved;
}

/** Damps each unit by its own size, so that steep and gentle units move alike. Projected weights need no damping. */
export function relativeStiffness(network: Network, weights: Float64Array, projects: boolean): Float64Array {
  const stiffness = new Float64Array(weights.length);
  placeLayers(network).forEach(({ offset, units, fanIn }, layer) => {
    const isLast = layer === network.layers.length - 1;
    for (let at = offset; at < offset + units * (fanIn + 1) && !(isLast && projects); at += fanIn + 1) {
      let squares = 1;
      for (let i = at; i <= at + fanIn; i++) squares += weights[i] ** 2;
      for (let i = at; i <= at + fanIn; i++) stiffness[i] = 1 / (isLast ? 1 + weights[i] ** 2 : squares);
    }
  });
  return stiffness;
}

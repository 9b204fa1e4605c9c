import { quantile, sum } from '../../core/arrays.ts';
import type { Edges } from '../../data/neighbours.ts';
import { policy } from '../policy.ts';

/** Of normal noise, the median square is 0.45 of the mean one. */
const LEAST_MEDIAN_SHARE = 0.01;

/** Noise is spread over the rows, and one row's says nothing of its neighbour's. A misfit fails one or the other. */
export function looksLikeNoise(residuals: Float64Array, outputs: number, edges: Edges): boolean {
  const squares = residuals.map((residual) => residual * residual);
  if (quantile(squares, 0.5) < (LEAST_MEDIAN_SHARE * sum(squares)) / squares.length) return false;
  let [together, apart] = [0, 0];
  for (let at = 0; at < edges.length; at += 2)
    for (let j = 0; j < outputs; j++) {
      const [a, b] = [edges[at] * outputs + j, edges[at + 1] * outputs + j];
      together += residuals[a] * residuals[b];
      apart += (squares[a] + squares[b]) / 2;
    }
  return together <= policy.search.noiseCorrelation * apart;
}

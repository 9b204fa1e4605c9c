/** Whether a fit's errors are noise, or hold something that another fit could learn. */
import { indices, quantile, sum } from '../core/arrays.ts';
import { type Dataset, someRows, withInputs } from '../data/dataset.ts';
import { type Edges, neighbourTree } from '../data/neighbours.ts';
import { dot, norm } from '../linalg/vector.ts';
import { policy } from './policy.ts';

/** Noise is spread over the rows, and one row's says nothing of its neighbour's. A misfit fails one or the other. */
export function looksLikeNoise(residuals: Float64Array, outputs: number, edges: Edges): boolean {
  const squares = residuals.map((residual) => residual * residual);
  if (quantile(squares, 0.5) < (policy.noise.leastMedianShare * sum(squares)) / squares.length) return false;
  let [together, apart] = [0, 0];
  for (let at = 0; at < edges.length; at += 2)
    for (let j = 0; j < outputs; j++) {
      const [a, b] = [edges[at] * outputs + j, edges[at + 1] * outputs + j];
      together += residuals[a] * residuals[b];
      apart += (squares[a] + squares[b]) / 2;
    }
  return together <= policy.noise.correlation * apart;
}

/** Whether rows that are neighbours, in any one input or in all, share more of their errors than chance allows. */
export function hasPattern(whole: Dataset, errors: Float64Array): boolean {
  const data = someRows({ ...whole, y: errors }, 2 * policy.sample.quadratic);
  const { y, outputs } = data;
  const alongEach = Array.from(indices(data.inputs), (input) => withInputs(data, [input]));
  return [...alongEach, data].some((view) => {
    const edges = neighbourTree(view);
    const products = new Float64Array(edges.length / 2).map((_, edge) => {
      const [a, b] = [0, 1].map((end) => outputs * edges[2 * edge + end]);
      return dot(y.subarray(a, a + outputs), y.subarray(b, b + outputs));
    });
    return sum(products) > policy.noise.significant * norm(products);
  });
}

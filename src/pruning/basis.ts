/** Prunes kernel or polynomial units. Their weights cancel too finely to be tested one by one, so the units are chosen anew. */

import { argMax, indices, joined, pick, sum } from '../core/arrays.ts';
import type { Dataset } from '../data/dataset.ts';
import { basisOutputs, outputsOf } from '../engine/predict/predictor.ts';
import { rowOf, transpose } from '../linalg/matrix.ts';
import { dot, norm, scaled } from '../linalg/vector.ts';
import { type Member, sizeOf } from '../network/network.ts';

export interface BasisCut {
  /** The most units. */
  readonly units: number;
  /** No more are taken once the mean square by which the outputs differ is below this, or falls by less than `gain`. */
  readonly enough: number;
  readonly gain: number;
}

/** A unit whose own part is smaller than this share of it adds only rounding. */
const ROUNDING = 1e-13;

/** Forward selection by orthogonal least squares (Chen, Cowan and Grant). The first column is always taken. */
function chooseColumns(columns: Float64Array[], wanted: Float64Array[], { units, enough, gain }: BasisCut) {
  const [sizes, left] = [columns.map(norm), wanted.map((values) => values.slice())];
  const count = wanted[0].length * wanted.length;
  const steps: { column: number; length: number; along: Float64Array; reached: number[] }[] = [];
  while (steps.length <= units) {
    const gains = columns.map((values, at) =>
      norm(values) > ROUNDING * sizes[at] ? sum(left.map((own) => dot(values, own) ** 2)) / dot(values, values) : -1,
    );
    const column = steps.length === 0 ? 0 : argMax(gains);
    const isEnough = sum(left.map((own) => dot(own, own))) <= enough * count || gains[column] <= gain * count;
    if (steps.length > 1 && isEnough) break;
    if (gains[column] < 0) break;
    const length = norm(columns[column]);
    const direction = scaled(columns[column], 1 / length);
    const remove = (lists: Float64Array[]) =>
      lists.map((values) => {
        const amount = dot(direction, values);
        for (let i = 0; i < values.length; i++) values[i] -= amount * direction[i];
        return amount;
      });
    steps.push({ column, length, along: Float64Array.from(remove(columns)), reached: remove(left) });
    columns[column].fill(0);
  }
  const weights = wanted.map((_, j) => {
    const own = new Float64Array(steps.length);
    for (let k = steps.length - 1; k >= 0; k--)
      own[k] =
        steps.reduce(
          (rest, later, l) => (l > k ? rest - steps[k].along[later.column] * own[l] : rest),
          steps[k].reached[j],
        ) / steps[k].length;
    return own;
  });
  return { chosen: steps.map(({ column }) => column), weights };
}

/** The member with fewer units, which gives much the same outputs at these points. */
export function withFewerUnits(member: Member, points: Pick<Dataset, 'x' | 'rows'>, cut: BasisCut): Member {
  const { network, weights } = member;
  const { basis } = network;
  const listsOf = (data: Float64Array) => {
    const byList = transpose({ rows: points.rows, columns: data.length / points.rows, data });
    return Array.from(indices(byList.rows), (at) => rowOf(byList, at));
  };
  const columns = [new Float64Array(points.rows).fill(1), ...listsOf(basisOutputs(member, points))];
  // The units are to give what the last layer sums, before any activation makes that a probability.
  const layers = network.layers.map((layer) => ({ ...layer, activation: 'linear' as const }));
  const found = chooseColumns(columns, listsOf(outputsOf({ network: { ...network, layers }, weights }, points)), cut);
  const kept = found.chosen.slice(1).map((column) => column - 1);
  if (!basis || kept.length === 0 || kept.length === columns.length - 1) return member;
  const last = found.weights.flatMap((own) => [own.subarray(1), own.subarray(0, 1)]);
  if (basis.kind === 'polynomial')
    return {
      ...member,
      network: { ...network, basis: { ...basis, terms: kept.map((unit) => basis.terms[unit]) } },
      weights: joined(last),
    };
  const inputs = sizeOf(network.input);
  const centres = Array.from(indices(inputs), (input) =>
    pick(weights.subarray(2 * inputs + input * basis.units), kept),
  );
  return {
    ...member,
    network: { ...network, basis: { ...basis, units: kept.length } },
    weights: joined([weights.subarray(0, 2 * inputs), ...centres, ...last]),
  };
}

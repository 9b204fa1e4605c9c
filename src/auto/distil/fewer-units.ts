/** A student made of a few of a kernel layer's units, chosen one at a time by least squares (Chen, Cowan and Grant). */

import { argMax, indices, joined, pick } from '../../core/arrays.ts';
import { evenSample } from '../../core/scattered.ts';
import type { Dataset } from '../../data/dataset.ts';
import { meanRow } from '../../data/distinct.ts';
import { basisOutputs } from '../../engine/predict/predictor.ts';
import { weightedGram } from '../../linalg/matrix.ts';
import { SubsetRegression } from '../../linalg/subset.ts';
import { dot } from '../../linalg/vector.ts';
import { type KernelLayer, type Member, sizeOf } from '../../network/network.ts';

export type KernelMember = Member & { readonly network: { readonly basis: KernelLayer } };

export const isKernelMember = (member: Member): member is KernelMember => member.network.basis?.kind === 'kernel';

/** With only these of its units, and these weights behind them. */
function withUnits({ network, weights, plain }: KernelMember, units: ArrayLike<number>, last: number[] = []): Member {
  const inputs = sizeOf(network.input);
  const centres = Array.from(indices(inputs), (input) =>
    Array.from(units, (unit) => weights[2 * inputs + input * network.basis.units + unit]),
  );
  return {
    network: { ...network, basis: { ...network.basis, units: units.length } },
    weights: joined([weights.subarray(0, 2 * inputs), ...centres, last]),
    ...(plain && { plain }),
  };
}

/** Keeps weights from growing huge and cancelling, which would spoil the student outside the rows' range. */
const RIDGE = 1e-10;

/**
 * Ever larger students, from `count` of the units of `source`. Each comes with its squared error on the rows, summed
 * over the outputs and weighted by `importance`.
 */
export function* fewerUnits(source: KernelMember, count: number, data: Dataset, importance: Float64Array) {
  const offered = evenSample(source.network.basis.units, count);
  const { rows, outputs, y } = data;
  const columns = offered.length;
  const values = basisOutputs(withUnits(source, offered), data);
  // Units with small shares are nearly constant, and rounding would hide the rest.
  const means = meanRow(values, columns);
  for (let at = 0; at < values.length; at++) values[at] -= means[at % columns];
  const blocks = [
    { rows, columns, data: values },
    { rows, columns: 1, data: new Float64Array(rows).fill(1) },
    { rows, columns: outputs, data: y },
  ];
  const regression = new SubsetRegression(weightedGram(blocks, importance, RIDGE, outputs), outputs);
  regression.toggle(columns);
  const kept: number[] = [];
  function student(): Member {
    const last = Array.from(indices(outputs)).flatMap((j) => {
      const own = Float64Array.from(kept, (unit) => regression.coefficient(unit, j));
      return [...own, regression.coefficient(columns, j) - dot(own, pick(means, kept))];
    });
    return withUnits(source, pick(offered, kept), last);
  }
  for (;;) {
    const gains = Array.from(offered, (_, unit) => (regression.chosen.has(unit) ? 0 : regression.effect(unit)));
    const unit = argMax(gains);
    if (!(gains[unit] > 0)) return;
    regression.toggle(unit);
    kept.push(unit);
    yield { units: kept.length, error: regression.error, student };
  }
}

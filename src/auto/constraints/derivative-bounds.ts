/** What can be said of a member's derivatives everywhere, from its weights alone. */
import { indices, sum } from '../../core/arrays.ts';
import { unitsBetween } from '../../engine/kernel/matrix.ts';
import { timesVector } from '../../linalg/matrix.ts';
import { dot } from '../../linalg/vector.ts';
import type { ActivationName } from '../../network/activations.ts';
import type { ProfileName } from '../../network/profiles.ts';
import { isDense, type KernelStage, type ProductStage, type Stage, type WindowStage } from '../../network/stages.ts';

/** The largest sizes of the first three derivatives, rounded up. */
const ACTIVATIONS: Partial<Record<ActivationName, readonly number[]>> = {
  linear: [1, 0, 0],
  tanh: [1, 0.77, 2],
  'scaled-tanh': [1.144, 0.588, 1.017],
  sigmoid: [0.25, 0.0963, 0.125],
  silu: [1.1, 0.5, 0.31],
};
/** The same for a profile, and the deviations of those derivatives in its Gaussian process. */
const PROFILES: Partial<Record<ProfileName, { sizes: readonly number[]; deviations: readonly number[] }>> = {
  gaussian: { sizes: [0.607, 1, 1.381], deviations: [1, Math.sqrt(3), Math.sqrt(15)] },
  matern: { sizes: [0.627, 1.667, 2.98], deviations: [Math.sqrt(5 / 3), 5, Infinity] },
};

export const isMonotoneActivation = (name: ActivationName): boolean => name !== 'silu';

/** For each output, the sign of its slope in a feature if all paths from it agree, and NaN if they do not. */
export function slopeSigns(stages: readonly Stage[], feature: number): number[] | undefined {
  let signs: ArrayLike<number> = new Float64Array(feature + 1).with(feature, 1);
  for (const stage of stages) {
    if (!isDense(stage)) return undefined;
    const before: ArrayLike<number> = signs;
    signs = stage.units.map(({ weights }) => {
      const paths = new Set(weights.map((weight, at) => weight && Math.sign(weight) * (before[at] ?? 0)));
      paths.delete(0);
      const [sign = 0] = paths;
      return paths.size > 1 || (sign !== 0 && !isMonotoneActivation(stage.activation)) ? Number.NaN : sign;
    });
  }
  return Array.from(signs);
}

/** For each output, a bound on the third derivative: once in feature i, and twice in feature j. */
export type ThirdBound = (i: number, j: number) => number[];

/** Bounds on the derivatives in i, j, i and j, j twice, and all three, carried through the layers by the chain rule. */
function ofNetwork(stages: readonly WindowStage[], size: number): ThirdBound {
  const sizes = stages.map(({ units }) => units.map(({ weights }) => weights.map(Math.abs)));
  return (i, j) => {
    const none = new Float64Array(size);
    let bounds: Float64Array[] = [none.with(i, 1), none.with(j, 1), none, none, none];
    stages.forEach(({ activation }, layer) => {
      const [first, second, third] = ACTIVATIONS[activation] ?? [];
      const units = sizes[layer].map((weights) => {
        const [di, dj, dij, djj, dijj] = bounds.map((own) => dot(weights, own));
        const last = third * di * dj * dj + second * (2 * dij * dj + di * djj) + first * dijj;
        return [first * di, first * dj, second * di * dj + first * dij, second * dj * dj + first * djj, last];
      });
      bounds = bounds.map((_, kind) => Float64Array.from(units, (own) => own[kind]));
    });
    return Array.from(bounds[4]);
  };
}

/** The weights cancel, so their sizes say little. Cauchy and Schwarz's bound by the norm in the kernel's space says more. */
function ofKernel({ profile, inputs }: KernelStage, outputs: readonly Float64Array[]): ThirdBound | undefined {
  const known = PROFILES[profile];
  if (!known || inputs.some(({ share }) => share < 0 || share > 1)) return undefined;
  if (inputs.length === 0) return () => outputs.map(() => 0);
  const centres = inputs.map((input) => input.centres);
  const shape = { profile, steepness: inputs.map((own) => own.steepness), shares: inputs.map((own) => own.share) };
  const units = unitsBetween(shape, centres, centres);
  const totals = outputs.map((weights) => sum(weights.map(Math.abs)));
  const norms = outputs.map((weights, at) =>
    Math.sqrt(Math.abs(dot(weights, timesVector(units, weights))) + 4 * Number.EPSILON * totals[at] ** 2),
  );
  return (i, j) => {
    let [size, deviation] = [1, 1];
    for (const [feature, order] of i === j
      ? [[i, 3]]
      : [
          [i, 1],
          [j, 2],
        ]) {
      const { share = 0, steepness = 0 } = inputs.find(({ at }) => at === feature) ?? {};
      size *= share * Math.abs(steepness) ** order * known.sizes[order - 1];
      deviation *= Math.sqrt(share) * Math.abs(steepness) ** order * known.deviations[order - 1];
    }
    return outputs.map((_, at) => size && totals[at] && Math.min(totals[at] * size, norms[at] * deviation));
  };
}

function ofPolynomial({ terms }: ProductStage, outputs: readonly Float64Array[], reach: readonly number[]): ThirdBound {
  return (i, j) => {
    const sizes = Float64Array.from(terms, (term) => {
      const left = [...term];
      let factor = 1;
      for (const feature of [i, j, j]) {
        factor *= left.filter((own) => own === feature).length;
        left.splice(left.indexOf(feature), 1);
      }
      return left.reduce((all, own) => all * reach[own], factor);
    });
    return outputs.map((weights) => dot(weights.map(Math.abs), sizes));
  };
}

/** `reach` is the largest size of each feature. Nothing if the member has kinks, or layers for images. */
export function thirdBound([first, ...rest]: readonly Stage[], reach: readonly number[]): ThirdBound | undefined {
  if (!rest.every(isDense)) return undefined;
  if (isDense(first)) {
    const stages = [first, ...rest];
    return stages.every(({ activation }) => ACTIVATIONS[activation]) ? ofNetwork(stages, reach.length) : undefined;
  }
  if (rest.some(({ activation }) => activation !== 'linear')) return undefined;
  const outputs = rest.slice(1).reduce(
    (before, { units }) =>
      units.map(({ weights }) =>
        Float64Array.from(indices(first.size), (at) => sum(before.map((own, k) => weights[k] * own[at]))),
      ),
    rest[0].units.map(({ weights }) => weights),
  );
  if (first.kind === 'kernel') return ofKernel(first, outputs);
  return first.kind === 'product' ? ofPolynomial(first, outputs, reach) : undefined;
}

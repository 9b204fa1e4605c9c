/** Several targets: a few are fitted apart, many related ones through their principal components, and others together. */

import { indices, sum } from '../core/arrays.ts';
import { evenSample } from '../core/scattered.ts';
import { type Dataset, withTarget } from '../data/dataset.ts';
import { rowOf, submatrix, timesVector } from '../linalg/matrix.ts';
import { principalDirections } from '../linalg/principal.ts';
import { addScaled, dot, norm, scaled } from '../linalg/vector.ts';
import type { Member } from '../network/network.ts';
import { type Comparison, compare } from './comparison.ts';
import { policy } from './policy.ts';
import type { Study } from './study.ts';

async function apart(whole: Study): Promise<Comparison[]> {
  const { data } = whole;
  const comparisons: Comparison[] = [];
  for (const j of indices(data.outputs)) {
    const mix = Array.from(indices(data.outputs), (own) => [Number(own === j)]);
    comparisons.push(
      await compare(
        whole.with({ data: withTarget(data, j), mix, work: whole.work / data.outputs ** policy.budget.targetsPower }),
      ),
    );
  }
  return comparisons;
}

interface Component {
  readonly scores: Float64Array;
  /** What a score of 1 adds to each target. */
  readonly loadings: Float64Array;
}

/** The largest first, each with a variance of 1. Nothing if the targets are too few, or unrelated. */
export function componentsOf({ y, rows, outputs }: Dataset): Component[] | undefined {
  if (outputs <= policy.targets.mostApart) return undefined;
  const values = { rows, columns: outputs, data: y };
  const sample = submatrix(values, evenSample(rows, policy.sample.linear), indices(outputs));
  const directions = principalDirections(sample, Math.min(policy.targets.mostComponents, outputs, rows));
  const components = Array.from(indices(directions.rows), (at) => {
    const scores = timesVector(values, rowOf(directions, at));
    const size = norm(scores) / Math.sqrt(rows);
    return { scores: scaled(scores, 1 / size), loadings: scaled(rowOf(directions, at), size) };
  }).filter(({ loadings }) => norm(loadings) > 0);
  const kept = sum(
    components
      .slice(0, Math.min(outputs, policy.targets.mostComponents) / 2)
      .map(({ loadings }) => dot(loadings, loadings)),
  );
  return kept >= (policy.targets.related * dot(y, y)) / rows ? components : undefined;
}

/** Takes components until the rest are small beside the errors of those before, or cannot be predicted. */
async function byComponents(whole: Study, components: readonly Component[]): Promise<Comparison[]> {
  const sizes = components.map(({ loadings }) => dot(loadings, loadings));
  const comparisons: Comparison[] = [];
  let [missed, idle] = [0, 0];
  for (const [at, { scores, loadings }] of components.entries()) {
    const isEnough = sum(sizes.slice(at)) < policy.judge.tie * missed || idle > 1 || whole.run.interruption;
    if (at > 0 && isEnough) break;
    const data = { ...whole.data, outputs: 1, y: scores, errorScales: undefined };
    const mix = Array.from(loadings, (loading) => [loading]);
    const own = await compare(
      whole.with({ data, mix, work: whole.work / 2 / Math.min(policy.targets.mostApart, at + 1) }),
    );
    const error = own.selection?.error ?? 0;
    missed += sizes[at] * Math.min(1, error) ** 2;
    idle = error > 1 - policy.judge.tie ? idle + 1 : 0;
    comparisons.push(own);
  }
  return comparisons;
}

export async function comparisonsOf(study: Study): Promise<Comparison[]> {
  const { data, classifies, goal } = study;
  study.run.parts.clear();
  if (classifies || data.outputs === 1 || study.hidden) return [await compare(study)];
  if (data.outputs <= policy.targets.mostApart || study.examples) return apart(study);
  const components = goal.blends && componentsOf(data);
  return components ? byComponents(study, components) : [await compare(study)];
}

/** A model's members, which are averaged. */
export function membersOf(comparisons: readonly Pick<Comparison, 'study' | 'members'>[]): Member[] {
  const count = sum(comparisons.map(({ members }) => members.length));
  return comparisons.flatMap(({ study: { mix, data }, members }) =>
    members.map(([member, share]): Member => {
      const factor = share * count;
      if (!mix && Math.abs(factor - 1) < 1e-12) return member;
      const own =
        mix ?? Array.from(indices(data.outputs), (j) => Array.from(indices(data.outputs), (k) => Number(j === k)));
      return { ...member, mix: own.map((counts) => counts.map((value) => value * factor)) };
    }),
  );
}

/** The model's outputs, row by row, from those of each comparison. */
export function mixedOutputs(comparisons: readonly Comparison[], outputs: readonly Float64Array[]): Float64Array {
  return comparisons
    .map(({ study: { mix } }, at) => {
      if (!mix) return outputs[at];
      return new Float64Array(outputs[at].length * mix.length).map(
        (_, value) => outputs[at][Math.floor(value / mix.length)] * mix[value % mix.length][0],
      );
    })
    .reduce((all, own) => addScaled(all.subarray(0, own.length), 1, own));
}

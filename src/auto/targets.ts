/** Several targets: a few are fitted apart, many related ones through their principal components, and others together. */

import { indices, sum } from '../core/arrays.ts';
import { evenSample } from '../core/scattered.ts';
import { type Dataset, withTarget } from '../data/dataset.ts';
import { rowOf, submatrix, timesVector } from '../linalg/matrix.ts';
import { principalDirections } from '../linalg/principal.ts';
import { addScaled, dot, norm, scaled } from '../linalg/vector.ts';
import type { Member } from '../network/network.ts';
import { type Contest, contest } from './contest.ts';
import { policy } from './policy.ts';
import type { Study } from './study.ts';

/** With one target a fit costs far less, and each can have the candidate that suits it. */
export const MOST_APART = 8;
const MOST_COMPONENTS = 24;
/** Targets are related if half as many components as these hold this share of their variance. */
const RELATED = 0.95;

async function apart(whole: Study): Promise<Contest[]> {
  const { data } = whole;
  const contests: Contest[] = [];
  for (const j of indices(data.outputs)) {
    const mix = Array.from(indices(data.outputs), (own) => [Number(own === j)]);
    contests.push(
      await contest(whole.with({ data: withTarget(data, j), mix, work: whole.work / data.outputs ** 0.6 })),
    );
  }
  return contests;
}

interface Component {
  readonly scores: Float64Array;
  /** What a score of 1 adds to each target. */
  readonly loadings: Float64Array;
}

/** The largest first, each with a variance of 1. Nothing if the targets are too few, or unrelated. */
export function componentsOf({ y, rows, outputs }: Dataset): Component[] | undefined {
  if (outputs <= MOST_APART) return undefined;
  const values = { rows, columns: outputs, data: y };
  const sample = submatrix(values, evenSample(rows, policy.newton.sampleRows), indices(outputs));
  const directions = principalDirections(sample, Math.min(MOST_COMPONENTS, outputs, rows));
  const components = Array.from(indices(directions.rows), (at) => {
    const scores = timesVector(values, rowOf(directions, at));
    const size = norm(scores) / Math.sqrt(rows);
    return { scores: scaled(scores, 1 / size), loadings: scaled(rowOf(directions, at), size) };
  }).filter(({ loadings }) => norm(loadings) > 0);
  const kept = sum(
    components.slice(0, Math.min(outputs, MOST_COMPONENTS) / 2).map(({ loadings }) => dot(loadings, loadings)),
  );
  return kept >= (RELATED * dot(y, y)) / rows ? components : undefined;
}

/** Takes components until the rest are small beside the errors of those before, or cannot be predicted. */
async function byComponents(whole: Study, components: readonly Component[]): Promise<Contest[]> {
  const sizes = components.map(({ loadings }) => dot(loadings, loadings));
  const contests: Contest[] = [];
  let [missed, idle] = [0, 0];
  for (const [at, { scores, loadings }] of components.entries()) {
    const isEnough = sum(sizes.slice(at)) < policy.judge.tie * missed || idle > 1 || whole.run.interruption;
    if (at > 0 && isEnough) break;
    const data = { ...whole.data, outputs: 1, y: scores, errorScales: undefined };
    const mix = Array.from(loadings, (loading) => [loading]);
    const own = await contest(whole.with({ data, mix, work: whole.work / 2 / Math.min(MOST_APART, at + 1) }));
    const error = own.ruling?.error ?? 0;
    missed += sizes[at] * Math.min(1, error) ** 2;
    idle = error > 1 - policy.judge.tie ? idle + 1 : 0;
    contests.push(own);
  }
  return contests;
}

export async function contestsOf(study: Study): Promise<Contest[]> {
  const { data, classifies, goal } = study;
  study.run.parts.clear();
  if (classifies || data.outputs === 1 || study.hidden) return [await contest(study)];
  if (data.outputs <= MOST_APART || study.examples) return apart(study);
  const components = goal.blends && componentsOf(data);
  return components ? byComponents(study, components) : [await contest(study)];
}

/** A model's members, which are averaged. */
export function membersOf(contests: readonly Pick<Contest, 'study' | 'members'>[]): Member[] {
  const count = sum(contests.map(({ members }) => members.length));
  return contests.flatMap(({ study: { mix, data }, members }) =>
    members.map(([member, share]): Member => {
      const factor = share * count;
      if (!mix && Math.abs(factor - 1) < 1e-12) return member;
      const own =
        mix ?? Array.from(indices(data.outputs), (j) => Array.from(indices(data.outputs), (k) => Number(j === k)));
      return { ...member, mix: own.map((counts) => counts.map((value) => value * factor)) };
    }),
  );
}

/** The model's outputs, row by row, from those of each contest. */
export function mixedOutputs(contests: readonly Contest[], outputs: readonly Float64Array[]): Float64Array {
  return contests
    .map(({ study: { mix } }, at) => {
      if (!mix) return outputs[at];
      return new Float64Array(outputs[at].length * mix.length).map(
        (_, value) => outputs[at][Math.floor(value / mix.length)] * mix[value % mix.length][0],
      );
    })
    .reduce((all, own) => addScaled(all.subarray(0, own.length), 1, own));
}

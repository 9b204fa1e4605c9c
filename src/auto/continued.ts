/** Goes on from the networks of a saved model. */

import { nonZero } from '../core/arrays.ts';
import { type Dataset, withTarget } from '../data/dataset.ts';
import { type Encoding, viewOf } from '../data/encoding.ts';
import { featureSpans } from '../data/spans.ts';
import { timesVector } from '../linalg/matrix.ts';
import { norm, scaled } from '../linalg/vector.ts';
import { denseLayers, type Member } from '../network/network.ts';
import { canSearch, workFor } from './budget.ts';
import { candidateOf } from './candidates/candidate.ts';
import { adamRecipe } from './candidates/ensembles.ts';
import { searchedCandidate } from './candidates/searched.ts';
import type { Goal } from './goals/goal.ts';
import type { Outcome } from './outcome.ts';
import { policy } from './policy.ts';
import type { Run } from './run.ts';
import { scaledRows } from './sample.ts';
import { type Sample, Study } from './study.ts';

/** What a member should give for these rows: the targets themselves, or their part along each column of its mix. */
export function targetsOfMember({ mix }: Member, data: Dataset): Dataset {
  if (!mix || mix[0].length === data.outputs) return data;
  const loadings = Float64Array.from(mix, ([loading]) => loading);
  const only = nonZero(loadings);
  if (only.length === 1) return withTarget(data, only[0]);
  const scores = timesVector({ rows: data.rows, columns: data.outputs, data: data.y }, loadings);
  return { ...data, outputs: 1, y: scaled(scores, Math.sqrt(data.rows) / norm(scores)), errorScales: undefined };
}

export function withoutTransforms({ inputs, output }: Encoding): Encoding {
  const plain = <Column extends object>(column: Column) => ({
    ...column,
    ...('scale' in column && { transform: undefined, scale: 1 }),
  });
  return {
    inputs: inputs.map(plain),
    output: output.task === 'regress' ? { ...output, targets: output.targets.map(plain) } : output,
  };
}

export async function continued(run: Run, goal: Goal, sample: Sample, start: readonly Member[]): Promise<Outcome> {
  const { encoding, splitter } = sample;
  const rowsFor = (member: Member) =>
    scaledRows({ ...sample, encoding: viewOf(encoding, member) }, run.recipe.relative, goal.rawness);
  const data = rowsFor(start[0]);
  const whole = new Study(run, {
    encoding,
    splitter,
    data,
    goal,
    work: run.effort * workFor(data),
    folds: [],
    spans: featureSpans(encoding),
  });
  const members = await Promise.all(
    start.map(async (member) => {
      const { network, weights } = member;
      const study = whole.with({
        data: targetsOfMember(member, rowsFor(member)),
        mix: member.mix,
        plain: member.plain,
      });
      const traits = { name: 'the earlier network', wave: 0 };
      const isSmall =
        denseLayers(network) && canSearch(study.data, network, start.length === 1 ? 1 : 1 / policy.ensemble.members);
      const recipe = isSmall
        ? ({
            solver: 'newton',
            network,
            start: weights,
            work: study.work / Math.max(start.length, policy.ensemble.members),
          } as const)
        : adamRecipe(study, [network], { start: weights });
      const candidate =
        isSmall && start.length === 1
          ? searchedCandidate(study, traits, { networks: [network], start: weights })
          : candidateOf(study, traits, recipe);
      const [fitted = member] = await candidate.refit(1);
      return { ...member, network: fitted.network, weights: fitted.weights };
    }),
  );
  const notes = ['There is no held-out error, since the earlier model may have seen these rows.'];
  return { encoding, members, notes, stop: run.interruption ?? { code: 'budget', message: 'the budget is spent.' } };
}

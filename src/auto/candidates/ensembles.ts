/** Averages of networks from different seeds, which suit noisy data. Each is sized to the work that a member may take. */

import type { ActivationName } from '../../network/activations.ts';
import { denseNetwork, type Network, weightCount } from '../../network/network.ts';
import { epochWork, newtonWork } from '../../training/newton/work.ts';
import { isLong, searchRows } from '../budget.ts';
import { policy } from '../policy.ts';
import type { Study } from '../study.ts';
import { type Candidate, candidateOf, type Findings } from './candidate.ts';
import type { AdamRecipe, JobRecipe } from './job.ts';
import { placeKnots } from './knots.ts';

const wideLayers = () =>
  policy.ensemble.threeLayerWidths
    .map((width) => [width, width, width])
    .concat(policy.ensemble.twoLayerWidths.map((width) => [width, width]));
/** Each thread holds the soft steps' values for every row, in float32. */
const MOST = { knots: 320, knotValues: 5e7 };

/** On clean data, averaging gains nothing. */
const traits = (name: string, suits = (_: Findings) => true) => ({
  name,
  wave: 2,
  suits: (findings: Findings) => findings.error > policy.noise.clean && suits(findings),
});

/** Small tables get many small members. Large ones gain more from a few large ones. */
function memberWork({ data, work, run }: Study): number {
  return (
    work /
    Math.sqrt(Math.max(run.effort, policy.ensemble.leastEffort)) /
    (isLong(data) ? policy.ensemble.longParts : policy.ensemble.parts)
  );
}

function smallNetworks(
  study: Study,
  name: string,
  hidden: (width: number) => number[],
  activation: ActivationName,
): Candidate[] {
  const { data } = study;
  const stepWork = (network: Network) =>
    newtonWork(network, { ...data, rows: Math.min(data.rows, policy.newton.descentSamples * searchRows(network)) });
  const network = policy.ensemble.smallWidths
    .map((width) => study.network(hidden(width), activation))
    .find((own) => weightCount(own) <= data.y.length && (policy.newton.steps / 2) * stepWork(own) <= memberWork(study));
  if (!network) return [];
  const work = Math.min(memberWork(study), policy.ensemble.newtonSteps * stepWork(network));
  return [candidateOf(study, traits(name), { solver: 'newton', network, work }, true)];
}

type Options = Pick<AdamRecipe, 'knots' | 'dropout' | 'start'> & { readonly share?: number };

/** Takes the first network on which the wanted number of epochs is affordable, or the last with fewer. */
export function adamRecipe(
  study: Study,
  networks: readonly Network[],
  { share = 1, ...rest }: Options = {},
): JobRecipe {
  const [{ rows }, budget] = [study.data, memberWork(study)];
  const wanted =
    share * policy.ensemble.epochs * (1000 / Math.max(rows, policy.ensemble.epochRows)) ** policy.ensemble.epochPower;
  const network = networks.find((own) => wanted * epochWork(own, rows) <= budget) ?? networks[networks.length - 1];
  const epochs = Math.max(
    Math.min(wanted, budget / epochWork(network, rows)),
    Math.min(policy.ensemble.leastEpochs, policy.ensemble.leastRowsSeen / rows),
    1,
  );
  return { solver: 'adam', network, epochs, work: epochs * epochWork(network, rows), ...rest };
}

function wideNetworks(study: Study, name: string, steps: number, options: Options = {}): Candidate {
  const { data, run } = study;
  const affordable = Math.floor(Math.min(steps, Math.min(MOST.knots, MOST.knotValues / data.rows) / data.inputs));
  const knots = affordable > 2 ? placeKnots(data, affordable) : undefined;
  const networks = wideLayers().map((hidden) =>
    denseNetwork([knots?.length ?? data.inputs, ...hidden, data.outputs], run.recipe.activation ?? 'relu'),
  );
  // Where smooth fits leave plain noise, only the most cautious may do better, and only if that noise is heavy.
  const suits = ({ error, leavesPattern }: Findings) =>
    leavesPattern || (options.dropout ? error > policy.noise.heavy : !knots && isLong(data));
  return candidateOf(
    study,
    traits(knots ? `${name} behind soft steps` : name, suits),
    adamRecipe(study, networks, { ...options, knots }),
    true,
  );
}

export function ensembleCandidates(study: Study): Candidate[] {
  const { rows } = study.data;
  const { fewestRowsForAdam, steps, dropout } = policy.ensemble;
  const small = [
    ...(!isLong(study.data)
      ? smallNetworks(study.withoutTransforms() ?? study, 'small tanh networks', (width) => [width], 'tanh')
      : []),
    ...smallNetworks(
      study,
      'small SiLU networks',
      (width) => policy.ensemble.smallLayers.map((share) => Math.ceil(share * width)),
      'silu',
    ),
  ];
  if (small.length > 0 && rows < fewestRowsForAdam) return small;
  const times = ([inputs, hidden]: readonly [number, number]) => [inputs * dropout, hidden * dropout] as const;
  const wide = [
    { ...wideNetworks(study, 'wide networks', 0), wave: isLong(study.data) ? 1 : 2 },
    wideNetworks(study, 'wide networks', steps * Math.sqrt(Math.max(1, rows / 1000))),
    wideNetworks(
      study,
      'wide networks with dropout',
      steps,
      !isLong(study.data)
        ? { dropout: times(policy.ensemble.shortDropout), share: policy.ensemble.dropoutEpochs }
        : { dropout: times(policy.ensemble.longDropout) },
    ),
  ];
  return [...small, ...wide.filter(({ name }, at) => wide.findIndex((own) => own.name === name) === at)];
}

/** Trains one network of a family, on any thread. */
import { indices } from '../../core/arrays.ts';
import type { Monitor } from '../../core/monitor.ts';
import { Random } from '../../core/random.ts';
import { losses } from '../../criteria/losses/index.ts';
import { subset } from '../../data/dataset.ts';
import type { Fold } from '../../data/hold-out.ts';
import type { Task } from '../../engine/threads/task.ts';
import { fanInWeights, spreadWeights } from '../../network/initialise.ts';
import { type Member, type Network, placeLayers } from '../../network/network.ts';
import { withDropout } from '../../training/minibatch/problem.ts';
import { triangle } from '../../training/minibatch/schedules.ts';
import { trainInBatches } from '../../training/minibatch/train.ts';
import type { TracePoint } from '../../training/trainer.ts';
import { adamRule } from '../../updates/adam.ts';
import { sampleOf } from '../folds.ts';
import { outputsOf } from '../measures.ts';
import { Descender, type Problem } from '../search/descend.ts';
import { behindKnots, type Knot, throughKnots } from './knots.ts';

interface Common {
  /** What the summary calls it. */
  readonly name: string;
  readonly network: Network;
  /** The most for one member. */
  readonly work: number;
  /** Random weights, unless given. */
  readonly start?: Float64Array;
}
export interface NewtonFamily extends Common {
  readonly solver: 'newton';
  readonly mostRows: number;
}
export interface BatchFamily extends Common {
  readonly solver: 'batches';
  readonly epochs: number;
  /** Adam's settings, where they are not the usual ones. */
  readonly batch?: number;
  readonly rate?: number;
  readonly lasso?: number;
  readonly knots?: readonly Knot[];
  readonly dropout?: readonly [input: number, hidden: number];
}
/** A way to train a network. */
export type Family = NewtonFamily | BatchFamily;

export interface MemberInput {
  readonly problem: Problem;
  readonly family: Family;
  readonly seed: number;
  /** Rows to leave out of training, and give outputs for. */
  readonly fold?: Fold;
}

export interface TrainedMember extends Member {
  /** What it took, which is less than its family allows if it settled early. */
  readonly work: number;
  readonly history: readonly TracePoint[];
  readonly heldOutputs?: Float64Array;
}

async function byNewton({ problem, seed, fold }: MemberInput, family: NewtonFamily, monitor: Monitor) {
  const { network, work } = family;
  const random = new Random(seed);
  const data = sampleOf(problem.data, fold?.rest ?? indices(problem.data.rows), family.mostRows, random);
  const descender = new Descender({ ...problem, data }, monitor);
  const start = {
    network,
    weights: family.start ?? spreadWeights(network, random),
    decay: [(family.start ? 1e-9 : 0.04) / data.rows],
  };
  const warmUp = network.layers.length > 1 && !family.start ? 25 : undefined;
  const { weights, loss } = await descender.descend(start, { work, stall: 1e-3, warmUp });
  return { network, weights, work: descender.work, history: [{ step: descender.steps, loss }] };
}

async function byBatches({ problem, seed, fold }: MemberInput, family: BatchFamily, monitor: Monitor) {
  const { network, epochs, knots, dropout = [0, 0], lasso } = family;
  const data = knots ? throughKnots(problem.data, knots) : problem.data;
  const start = family.start ?? fanInWeights(network, new Random(seed));
  const layers = placeLayers(network);
  // A quiet last layer starts the fit from the mean, not from a random function that must be unlearnt.
  for (let at = layers[layers.length - 1].offset; !family.start && at < start.length; at++) start[at] *= 0.1;
  const widest = Math.max(64, ...layers.map(({ fanIn }) => fanIn));
  const trained = await trainInBatches({
    network: withDropout(network, ...dropout),
    data,
    rows: fold?.rest,
    loss: losses[problem.loss],
    rule: adamRule({ decay: 0.05, beta2: 0.99, lasso }),
    batch: family.batch ?? (data.rows < 256 ? 32 : data.rows < 20_000 ? 64 : 128),
    epochs,
    rate: triangle(family.rate ?? (family.start ? 0.001 : 0.01) * Math.sqrt(64 / widest)),
    start,
    seed,
    monitor,
  });
  const { weights } = trained;
  const member = knots ? behindKnots({ network, weights }, knots, problem.data.inputs) : { network, weights };
  return { ...member, work: family.work, history: trained.trace };
}

/** Gives nothing if the run was interrupted before the member began. */
export const memberTask: Task<MemberInput, TrainedMember | undefined> = {
  name: 'committee-member',
  async run(input, monitor) {
    if (monitor.interruption) return undefined;
    const { family, fold, problem } = input;
    const member = await (family.solver === 'newton'
      ? byNewton(input, family, monitor)
      : byBatches(input, family, monitor));
    return { ...member, heldOutputs: fold && outputsOf(member, subset(problem.data, fold.held)) };
  },
};

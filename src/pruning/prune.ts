import { joined, quantile } from '../core/arrays.ts';
import { InputError } from '../core/errors.ts';
import type { Monitor } from '../core/monitor.ts';
import { Random } from '../core/random.ts';
import type { Stop } from '../core/stop.ts';
import { counted, figure } from '../core/words.ts';
import { type LossName, losses } from '../criteria/losses/index.ts';
import { type Dataset, someRows, withTarget } from '../data/dataset.ts';
import type { Encoding } from '../data/encoding.ts';
import { pointsBetween } from '../data/region.ts';
import { featureSpans, numericFeatures } from '../data/spans.ts';
import { type Fold, splitBy } from '../data/split/splitter.ts';
import { liveWeights, type Member, outputCount, placeLayers, sizeOf } from '../network/network.ts';
import { sideBySide } from '../network/side-by-side.ts';
import type { PruneSettings } from '../options/prune.ts';
import type { Pool } from '../runtime/pool.ts';
import type { Task } from '../runtime/task.ts';
import type { Context } from '../training/trainer.ts';
import { takenApart } from './apart.ts';
import { withFewerUnits } from './basis.ts';
import { withoutDeadUnits } from './dead-units.ts';
import { gradualPruning } from './gradual.ts';
import { fixedWeights } from './large/cut.ts';
import { isLarge, openPruner } from './pruners.ts';
import { statisticalPruning } from './statistical.ts';
import { pruneToSize } from './to-size.ts';

export interface Pruning extends PruneSettings {
  readonly encoding: Encoding;
  readonly data: Dataset;
  readonly loss: LossName;
  /** The rows that gradual pruning validates on. */
  readonly fold?: Fold;
  /** The model has discounted outliers, and retraining must do so too. */
  readonly robust?: boolean;
  /** The mean square of the model's error, in scaled units, which says how much of a basis layer is worth keeping. */
  readonly error: number;
}

/** What a member is retrained on. */
export type RowsFor = (member: Member) => Dataset;

/** A squared error this many times the median is three deviations of Gaussian noise. */
const OUTLIER = 20;

/** The rows, weighted down by how badly the model fits them (Welsch's weights). */
function discounted(data: Dataset, errors: Float64Array): Dataset {
  const scale = OUTLIER * quantile(errors, 0.5) || Infinity;
  return { ...data, weights: errors.map((error, k) => (data.weights?.[k] ?? 1) * Math.exp(-error / scale)) };
}

interface Surroundings {
  readonly monitor: Monitor;
  readonly pool?: Pool;
  readonly onRound?: (done: number) => void;
}

/** Fewer units may add this share to the mean square of the error. */
const ALLOWANCE = 0.02;
const POINTS = 1000;

function pruneBasis(member: Member, { data, encoding, error, keep, critical }: Pruning): Member {
  const { network, weights } = member;
  const units = sizeOf(placeLayers(network)[0].input);
  const rows = someRows(data, POINTS);
  const between = pointsBetween(data, {
    count: POINTS,
    random: new Random(0),
    free: numericFeatures(featureSpans(encoding)),
  });
  const points = { x: joined([rows.x, between]), rows: rows.rows + POINTS };
  // Beside its units, a layer has weights that stay.
  const perUnit = outputCount(network) + (network.basis?.kind === 'kernel' ? data.inputs : 0);
  const staying = weights.length - perUnit * units;
  const most = keep === undefined ? units : Math.max(1, Math.floor((keep * liveWeights([member]) - staying) / perUnit));
  const enough = keep === undefined && critical === undefined ? ALLOWANCE * error : 0;
  return withFewerUnits(member, points, { units: most, enough, gain: ((critical ?? 0) ** 2 * error) / data.rows });
}

/** With the member's place in its model. */
const tidied = (member: Member, pruned: Member): Member =>
  pruned.network.basis ? pruned : { ...member, ...withoutDeadUnits(pruned) };

async function pruneMember(
  member: Member,
  pruning: Pruning,
  { monitor, pool, onRound }: Surroundings,
): Promise<Member> {
  if (monitor.interruption) return member;
  if (member.network.basis) return pruneBasis(member, pruning);
  const { encoding, epochs, keep, critical, seed = 0 } = pruning;
  const loss = losses[pruning.loss];
  const { network, weights } = member;
  const prunerOn = (rows: Dataset, own = network) =>
    openPruner({ network: own, original: member, encoding, data: rows, loss, seed, epochs, monitor, pool });
  const all = pruning.data;
  const data = pruning.robust ? discounted(all, await (await prunerOn(all)).errors(weights, all)) : all;
  if (keep !== undefined) {
    const live = liveWeights([member]);
    const size = { live, keep: Math.max(1, Math.floor(keep * live)), monitor, onRound };
    const fewest = isLarge(member) ? fixedWeights(network) : 0;
    if (size.keep < fewest)
      throw new InputError(
        `--keep ${keep} leaves ${counted(size.keep, 'weight')}, and ${fewest} are needed for biases and pooling alone. Keep a larger share.`,
      );
    return { network, weights: await pruneToSize(await prunerOn(data), weights, size) };
  }
  if (critical !== undefined)
    return { network, weights: await statisticalPruning(await prunerOn(data), weights, critical, true) };

  const split = splitBy(data, pruning.fold);
  if (!split)
    throw new InputError(`${counted(data.rows, 'row')} leave too few to validate on. Use --critical 2, or --keep.`);
  const pruner = await prunerOn(split.training);
  // The model has seen the validation rows, which would flatter it against every pruned one.
  const unpruned = await pruner.retrain(weights, true);
  const pruned = await gradualPruning(pruner, unpruned, { ...pruning, validation: split.validation, monitor, onRound });
  const small = withoutDeadUnits({ network, weights: pruned });
  if (liveWeights([small]) === liveWeights([member])) return member;
  return { ...small, weights: await (await prunerOn(data, small.network)).retrain(small.weights, true) };
}

function reasonOf({ keep, critical }: PruneSettings): string {
  if (keep !== undefined) return `to keep ${figure(100 * keep)}% of them`;
  return critical === undefined ? 'as many as the validation error allowed' : `each with a z below ${critical}`;
}

export const pruneTask: Task<{ member: Member; pruning: Pruning }, Member> = {
  name: 'prune-member',
  run: async ({ member, pruning }, monitor) => tidied(member, await pruneMember(member, pruning, { monitor })),
};

/** Prunes each of a model's networks on its own, or each target's part of its one network. */
export async function pruneMembers(
  given: readonly Member[],
  pruning: Omit<Pruning, 'data'>,
  rowsFor: RowsFor,
  { monitor, pool }: Context,
): Promise<{ members: Member[]; stop: Stop }> {
  // A class's output means nothing without the others'.
  const isRegression = pruning.loss === 'squared' && pruning.encoding.output.task === 'regress';
  const parts = given.length === 1 && isRegression ? takenApart(given[0]) : undefined;
  const jobs =
    parts?.map((member, j) => ({ member, pruning: { ...pruning, data: withTarget(rowsFor(given[0]), j) } })) ??
    given.map((member) => ({ member, pruning: { ...pruning, data: rowsFor(member) } }));
  const onRound = (fraction: number) => monitor.report({ stage: 'Pruning', fraction });
  let done = 0;
  // A lone network keeps the threads for its own retraining.
  const pruned =
    jobs.length > 1
      ? await pool.map(pruneTask, jobs, () => onRound(++done / jobs.length))
      : [tidied(given[0], await pruneMember(given[0], jobs[0].pruning, { monitor, pool, onRound }))];
  const members = parts ? [{ ...given[0], ...sideBySide(pruned) }] : pruned;
  const [before, after] = [given, members].map(liveWeights);
  const message = `removed ${before - after} of ${counted(before, 'weight')}, ${reasonOf(pruning)}.`;
  return { members, stop: monitor.interruption ?? { code: pruning.keep ? 'target-reached' : 'converged', message } };
}

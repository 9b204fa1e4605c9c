/** A model of noisy rows has far more weights than the rows determine. A small student can give the same outputs. */

import { columnOf, indices } from '../../core/arrays.ts';
import { type Dataset, subset, withTarget } from '../../data/dataset.ts';
import { decoderOf, softmax } from '../../data/decode.ts';
import { type Examples, encodeInputs } from '../../data/encode.ts';
import type { RawColumns } from '../../data/match.ts';
import { weightedErrors } from '../../data/measures.ts';
import { outputsOf } from '../../engine/predict/predictor.ts';
import { addScaled, norm } from '../../linalg/vector.ts';
import { liveWeights, type Member } from '../../network/network.ts';
import type { Comparison } from '../comparison.ts';
import { heldIn } from '../depths.ts';
import type { Geometry } from '../geometry.ts';
import { policy } from '../policy.ts';
import { pointsAround } from '../probes.ts';
import { plainInputsOf, scaledRows } from '../sample.ts';
import { mixedOutputs } from '../targets.ts';
import { fewerUnits, isKernelMember } from './fewer-units.ts';

/** Points of use, with a comparison's outputs as their targets. `plain` has the inputs without their transforms. */
interface TransferSet {
  readonly data: Dataset;
  readonly plain: Dataset['x'];
}

const seenBy = ({ plain }: Pick<Member, 'plain'>, transfer: TransferSet): Dataset =>
  plain ? { ...transfer.data, x: transfer.plain } : transfer.data;

const sumOf = (members: Comparison['members'], transfer: TransferSet) =>
  members.reduce<Float64Array>(
    (all, [member, share]) => addScaled(all, share, outputsOf(member, seenBy(member, transfer))),
    new Float64Array(transfer.data.rows * transfer.data.outputs),
  );

function transferSetsAt(comparisons: readonly Comparison[], inputs: RawColumns): TransferSet[] {
  const [{ run, encoding, goal }, { length: rows }] = [comparisons[0].study, inputs[0]];
  const x = encodeInputs(encoding, inputs, rows);
  const plain = plainInputsOf(run, encoding, { inputs, rows }) ?? x;
  const outputs = comparisons.map(({ members, study }) => sumOf(members, { data: { ...study.data, x, rows }, plain }));
  function weighed(): Dataset {
    const values = decoderOf(encoding)(mixedOutputs(comparisons, outputs));
    const width = values.length / rows;
    const targets = Array.from(indices(width), (j) => columnOf(values, width, j));
    return scaledRows({ encoding, examples: { rows, inputs, targets } }, run.recipe.relative, goal.rawness);
  }
  const whole = comparisons[0].study.data.errorScales && weighed();
  return comparisons.map(({ study: { data, mix } }, at) => {
    const errorScales = whole && (mix ? withTarget(whole, at) : whole).errorScales;
    return { plain, data: { rows, inputs: data.inputs, outputs: data.outputs, x, y: outputs[at], errorScales } };
  });
}

/** The mean squared error on held-out rows at known settings, which is the least of its kinds. */
function heldOutLoss({ study, selection }: Comparison): number {
  if (!selection) return 0;
  const held = heldIn(study.folds.slice(0, selection.depth));
  const known = indices(held.rows.length).filter((at) => held.factors[at] === study.splitter.factors.length - 1);
  const rows = subset(study.data, held.rows);
  const outputs = subset({ ...rows, y: selection.outputs }, known).y;
  return norm(weightedErrors(outputs, subset(rows, known), study.classifies)) ** 2;
}

/** For each row, by how much a small change of its outputs would count in that loss. */
function importanceOf(data: Dataset, classifies: boolean): Float64Array {
  const { rows, outputs, y } = data;
  const shares = classifies ? softmax(y, outputs) : undefined;
  const slopes = shares?.map((share) => share * (1 - share)) ?? data.errorScales ?? y.map(() => 1);
  return new Float64Array(rows).map(
    (_, row) => norm(slopes.subarray(row * outputs, (row + 1) * outputs)) ** 2 / outputs / y.length,
  );
}

function gapOf(members: Comparison['members'], transfer: TransferSet, classifies: boolean): number {
  const { data } = transfer;
  const y = classifies ? softmax(data.y, data.outputs) : data.y;
  return norm(weightedErrors(sumOf(members, transfer), { ...data, y }, classifies)) ** 2;
}

const sizeOf = ({ members }: Pick<Comparison, 'members'>) => liveWeights(members.map(([member]) => member));

/** The kernel units that count most in the model or, if it has none, those that were tried first. */
function unitsFor({ members, trials, proposal: { kernel } }: Comparison) {
  const own = members.toSorted((a, b) => b[1] - a[1]).map(([member]) => member);
  return [...own, ...(kernel ? trials.fitsOf(kernel).map(({ member }) => member) : [])].find(isKernelMember);
}

/** The smallest members, up to a twentieth of the weights. Kernel units would need more to imitate them. */
function keptMembers(comparison: Comparison): Comparison['members'] {
  const bySize = comparison.members.toSorted(([a], [b]) => liveWeights([a]) - liveWeights([b]));
  return bySize.filter(
    (_, at) => sizeOf({ members: bySize.slice(0, at + 1) }) < sizeOf(comparison) / policy.distil.keptParts,
  );
}

/** `reducible` is the share of the held-out loss that is the model's own error, and not noise. */
function smallerMembers(comparison: Comparison, [transfer, check]: TransferSet[], reducible: number) {
  const [{ classifies }, source, size] = [comparison.study, unitsFor(comparison), sizeOf(comparison)];
  if (!source) return undefined;
  const [allowed, kept] = [policy.judge.tie * heldOutLoss(comparison), keptMembers(comparison)];
  const { offered, large } = policy.distil;
  const rows = seenBy(source, transfer);
  const rest = { ...rows, y: addScaled(rows.y, -1, sumOf(kept, transfer)) };
  for (const { units, error, student } of fewerUnits(source, offered, rest, importanceOf(rows, classifies))) {
    const share = (sizeOf({ members: kept }) + (units + 2) * (rows.inputs + rows.outputs)) / size;
    if (share > policy.distil.mostShare || units > offered / 2) break;
    // A tie with the model's own error is always taken. One with the noise is, to shed nine tenths of a large model.
    const limit =
      allowed * (size > large && (share > policy.distil.largeShare || units > offered / 2 - 1) ? 1 : reducible);
    const members = error < limit ? [...kept, [student(), 1] as const] : undefined;
    if (members && gapOf(members, check, classifies) < limit) return members;
  }
  return undefined;
}

const mayShrink = (comparison: Comparison) =>
  (comparison.selection?.error ?? 0) > policy.noise.nearlyClean &&
  unitsFor(comparison) &&
  sizeOf(comparison) > policy.distil.small;

/** Each comparison, with one student in place of its members where that ties with them. */
export function distilled(comparisons: readonly Comparison[], examples: Examples, geometries: readonly Geometry[]) {
  const { study } = comparisons[0];
  const { goal, run, hidden } = study;
  const isFree = goal.blends && !goal.choosesSize && !hidden && !run.recipe.activation && !examples.slopes;
  if (!isFree || run.isQuick || run.interruption || !comparisons.some(mayShrink)) return comparisons;
  const count = Math.min(policy.distil.points, policy.distil.pointsPerRow * study.data.rows);
  const [transfers, checks] = [count, Math.ceil(count / 3)].map((count, seed) =>
    transferSetsAt(
      comparisons,
      pointsAround(study, examples, { count, seed, inBox: geometries[0]?.fillsBox ?? false }),
    ),
  );
  return comparisons.map((comparison, at): Comparison => {
    const reducible = (geometries[at] ?? geometries[0])?.reducible ?? policy.distil.usualReducible;
    const members = mayShrink(comparison) && smallerMembers(comparison, [transfers[at], checks[at]], reducible);
    return members ? { ...comparison, members, teacherSize: sizeOf(comparison) } : comparison;
  });
}

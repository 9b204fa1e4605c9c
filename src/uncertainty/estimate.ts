/** Measures, once after a fit, what a regression model needs to give intervals. */
import { indices, pick, sum } from '../core/arrays.ts';
import { sampleOf } from '../core/sample.ts';
import { type Examples, encode, rowsOfExamples } from '../data/encode.ts';
import type { NumberTarget } from '../data/encoding.ts';
import { addScaled } from '../linalg/vector.ts';
import { LARGEST_BASIS, type LinearUncertainty, lastLayer } from '../model/uncertainty.ts';
import { packWeights } from '../model/weights.ts';
import { denseLayers, liveWeights } from '../network/network.ts';
import type { Recipe } from '../options/fit.ts';
import type { Trained } from '../training/trainer.ts';
import { calibrate, type HeldOutError } from './calibrate.ts';
import { extrapolationVariance } from './extrapolation.ts';
import { leverages } from './linear-errors.ts';
import { type Linearisation, Lineariser } from './linearise.ts';
import { inverseRoot, LARGEST_INFLUENCE, type LinearFit, leaveOneOut } from './ridge.ts';
import { rowsOf } from './rows.ts';

const SAMPLE_ROWS = 3000;
/** Fewer held-out rows say less about the errors than leave-one-out estimates do. */
const LEAST_HELD_OUT = 20;
/** The most multiply-adds for a Gram matrix, and the most entries in a Jacobian. */
const LARGEST = { work: 1e9, entries: 1e7 };

/** Rows that count. The first have held-out outputs, at the positions `heldOut`. */
function chooseRows({ rows, weights }: Examples, trained: Trained) {
  const isFree = Uint8Array.from(indices(rows), (row) => Number(weights?.[row] !== 0));
  for (const row of trained.discounted ?? []) isFree[row] = 0;
  const all = sum(isFree);
  const unseen = trained.heldOut?.rows ?? new Int32Array();
  const heldOut = sampleOf(unseen.length, SAMPLE_ROWS).filter((at) => isFree[unseen[at]]);
  const first = heldOut.map((at) => unseen[at]);
  for (const row of first) isFree[row] = 0;
  const free = indices(rows).filter((row) => isFree[row]);
  const rest = sampleOf(free.length, SAMPLE_ROWS - first.length).map((at) => free[at]);
  return { chosen: Int32Array.of(...first, ...rest), heldOut, all };
}

/** A sample of the training rows. `truths` are scaled targets, row by row, and `weights` are 1 on average. */
function sampleRows(examples: Examples, trained: Trained, targets: readonly NumberTarget[]) {
  const { chosen, heldOut, all } = chooseRows(examples, trained);
  const given = examples.weights ? pick(examples.weights, chosen) : new Float64Array(chosen.length).fill(1);
  const meanWeight = sum(given) / chosen.length;
  const truths = encode(trained.encoding, rowsOfExamples(examples, chosen)).y;
  const weights = given.map((weight) => weight / meanWeight);
  return { rows: chosen.length, all, targets, heldOut, columns: rowsOf(examples.inputs, chosen), truths, weights };
}
type Sample = ReturnType<typeof sampleRows>;

/** What training multiplies each error by. */
const errorScales = ({ units }: Linearisation, { rows, weights }: Sample) =>
  units.map((unit, at) => Math.sqrt(weights[Math.floor((at * rows) / units.length)]) / unit);

const residualsOf = ({ outputs }: Linearisation, { truths }: Sample) => addScaled(outputs, -1, truths);

function linearFit(linearised: Linearisation, sample: Sample, errors: Float64Array, weights: Float64Array): LinearFit {
  const { basis } = linearised;
  const data = basis.data.slice();
  for (let row = 0; row < basis.rows; row++) {
    const factor = Math.sqrt(sample.weights[Math.floor((row * sample.rows) / basis.rows)]);
    for (let at = row * basis.columns; at < (row + 1) * basis.columns; at++) data[at] *= factor;
  }
  const scales = errorScales(linearised, sample);
  const residuals = errors.map((error, at) => scales[at] * error);
  return { basis: { ...basis, data }, residuals, weights: weights.filter((weight) => weight !== 0) };
}

/** Whether the first member's whole Jacobian is cheap on this sample. */
function isLinearisable({ members: [first] }: Trained, { truths }: Sample): boolean {
  const size = liveWeights([first]);
  const entries = size * truths.length;
  const isCheap = entries <= LARGEST.entries && entries * Math.min(size, truths.length) <= LARGEST.work;
  return isCheap && size > 0 && !first.mix && denseLayers(first.network) !== undefined;
}

/** For each row and target, how far the first member's error would move had the row been left out. */
function leaveOneOutShifts(trained: Trained, sample: Sample, relative: boolean) {
  if (!isLinearisable(trained, sample)) return undefined;
  const [first] = trained.members;
  const lineariser = new Lineariser({ ...trained, members: [first] }, sample.targets, {
    basis: 'all-weights',
    relative,
  });
  const linearised = lineariser.read(sample.columns, sample.rows);
  const [fit, scales] = [
    linearFit(linearised, sample, residualsOf(linearised, sample), first.weights),
    errorScales(linearised, sample),
  ];
  return leaveOneOut(fit, sample.rows / sample.all)?.map((error, at) => (error - fit.residuals[at]) / scales[at]);
}

/** Errors on the sample's first rows, row by row, as if the model had not seen them. */
function unseenErrors(trained: Trained, sample: Sample, linearised: Linearisation, relative: boolean) {
  const { heldOut, members } = trained;
  const width = sample.targets.length;
  if (heldOut && sample.heldOut.length >= LEAST_HELD_OUT) {
    const outputAt = (at: number) => heldOut.outputs[sample.heldOut[Math.floor(at / width)] * width + (at % width)];
    const truths = sample.truths.subarray(0, sample.heldOut.length * width);
    const errors = truths.map((truth, at) => outputAt(at) - truth);
    return { kind: 'held-out', errors } as const;
  }
  const shifts = leaveOneOutShifts(trained, sample, relative);
  const optimism = liveWeights([members[0]]) / (sample.all * width);
  const errors = residualsOf(linearised, sample).map(
    (residual, at) => residual + (shifts?.[at] ?? optimism * residual),
  );
  return { kind: 'leave-one-out', errors } as const;
}

/** Gives nothing for a classifier, or for weights that have overflowed. */
export function estimateUncertainty(
  examples: Examples,
  trained: Trained,
  recipe: Recipe,
): LinearUncertainty | undefined {
  const { output } = trained.encoding;
  if (output.task === 'classify') return undefined;
  const [{ targets }, { members }, relative] = [output, trained, recipe.relative ?? false];
  const sample = sampleRows(examples, trained, targets);
  const isSmall = members.length === 1 && liveWeights(members) <= LARGEST_BASIS && isLinearisable(trained, sample);
  const basis = isSmall ? 'all-weights' : 'last-layer';
  const linearised = new Lineariser(trained, targets, { basis, relative }).read(sample.columns, sample.rows);
  const { kind, errors } = unseenErrors(trained, sample, linearised, relative);

  // The decay follows these errors and not the residuals, which a large network can bring to zero.
  const weights = members[0].weights.subarray(isSmall ? 0 : lastLayer(members[0]).offset);
  const exact = inverseRoot(linearFit(linearised, sample, errors, weights));
  if (!exact) return undefined;
  const root = { ...exact, data: exact.data.map(Math.fround) };
  const seen = leverages(linearised.basis, root);
  const terms = {
    ...linearised,
    extrapolation: extrapolationVariance(trained)(sample.columns, sample.rows, linearised.units),
  };

  const rows = errors.length / targets.length;
  function heldOutErrorAt(row: number, j: number): HeldOutError {
    const [at, weight] = [row * targets.length + j, sample.weights[row]];
    const own = seen[isSmall ? at : row];
    const leverage = own / (1 - Math.min(weight * own, LARGEST_INFLUENCE));
    return { at, weight, leverage, error: errors[at], output: sample.truths[at] + errors[at] };
  }
  const calibrations = targets.map((_, j) =>
    calibrate(
      Array.from(indices(rows), (row) => heldOutErrorAt(row, j)),
      terms,
    ),
  );
  return { basis, root: packWeights(root.data), relative, errors: kind, rows, targets: calibrations };
}

/** The monotone networks that are nearest to a fitted model. */
import { indices, joined, quantile, sum } from '../../core/arrays.ts';
import { Monitor } from '../../core/monitor.ts';
import { Random } from '../../core/random.ts';
import { evenSample } from '../../core/scattered.ts';
import { type Dataset, withTarget } from '../../data/dataset.ts';
import { type Examples, encode, encodeInputs, rowsOfExamples } from '../../data/encode.ts';
import { type Encoding, features, outputWidth, viewOf } from '../../data/encoding.ts';
import { ColumnRunner } from '../../engine/predict/columns.ts';
import { addScaled, product } from '../../linalg/vector.ts';
import { lower } from '../../model/lower.ts';
import { denseLayers, denseNetwork, liveWeights, type Member, weightCount } from '../../network/network.ts';
import type { Recipe } from '../../options/fit.ts';
import { newtonWork } from '../../training/newton/work.ts';
import { kernelErrorModel } from '../../uncertainty/kernel-errors.ts';
import { effortOf } from '../budget.ts';
import { inputsAround } from '../distil/teacher.ts';
import type { Outcome } from '../outcome.ts';
import { policy } from '../policy.ts';
import { type Directions, directionsOf } from './directions.ts';
import { descendMonotone, monotoneStart } from './monotone-network.ts';

export interface Enforcement {
  readonly recipe: Pick<Recipe, 'hidden' | 'activation' | 'effort' | 'seed'>;
  readonly monitor: Monitor;
  /** Members whose size is not to be exceeded. A lone dense network keeps its layers and its zeros. */
  readonly shape?: readonly Member[];
}

/** As a root mean square, in scaled units. */
export function harmlessChange({ encoding, heldOut, uncertainty }: Outcome, examples: Examples): number {
  const misses = heldOut && addScaled(heldOut.outputs, -1, encode(encoding, rowsOfExamples(examples, heldOut.rows)).y);
  const squares = misses
    ? product(misses, misses)
    : uncertainty?.basis === 'kernel'
      ? uncertainty.targets.map(({ flat, gain, usual }) => flat + (gain * usual) / 4)
      : [policy.monotone.usualError ** 2];
  const total = sum(squares) / squares.length;
  // The model is nearer to the truth than to noisy rows.
  const noise =
    uncertainty?.basis === 'kernel' ? sum(uncertainty.targets.map(({ flat }) => flat)) / uncertainty.targets.length : 0;
  return policy.monotone.harmless * Math.sqrt(Math.max(total / policy.monotone.ownErrorParts, total - noise)) + 1e-12;
}

/** The model's outputs at the rows, between them, and anywhere in range. Points count for less where it is unsure. */
function transferSetOf(outcome: Outcome, examples: Examples, view: Encoding, random: Random): Dataset {
  const { encoding, uncertainty, discounted } = outcome;
  const dropped = new Set(discounted);
  const kept = rowsOfExamples(
    examples,
    indices(examples.rows).filter((row) => !dropped.has(row)),
  );
  const own = rowsOfExamples(kept, evenSample(kept.rows, policy.monotone.points.rows));
  const between = inputsAround({ encoding, examples: kept }, policy.monotone.points.between, random);
  const columns = encoding.inputs.map((input, at) => {
    const draw = () =>
      input.kind === 'number' ? random.uniform(input.min, input.max) : random.below(input.categories.length);
    return joined([own.inputs[at], between[at], Array.from(indices(policy.monotone.points.anywhere), draw)]);
  });
  const [rows, outputs] = [columns[0].length, outputWidth(encoding)];
  const errors =
    uncertainty?.basis === 'kernel' ? kernelErrorModel(outcome, uncertainty)(columns, rows).errors : undefined;
  const squares = Float64Array.from(
    indices(rows),
    (row) =>
      sum(
        errors?.subarray(row * outputs, (row + 1) * outputs) ?? [
          row < rows - policy.monotone.points.anywhere ? 1 : policy.monotone.farError,
        ],
      ) ** 2,
  );
  const usual = quantile(
    squares.subarray(own.rows, own.rows + policy.monotone.points.between),
    policy.monotone.trustedQuantile,
  );
  // Together the rows count for half as much as the points between them, however few they are.
  const weights = squares.map((square, row) =>
    row < own.rows ? policy.monotone.points.between / 2 / own.rows : Math.min(1, usual / square) || 1,
  );
  const y = new ColumnRunner(lower(outcome)).outputs(columns, rows);
  return { rows, inputs: features(view).length, outputs, x: encodeInputs(view, columns, rows), y, weights };
}

const loneNetwork = ([first, ...others]: readonly Member[] = []) =>
  first && others.length === 0 && !first.mix && denseLayers(first.network)?.length === first.network.layers.length
    ? first
    : undefined;

function startsFor(data: Dataset, directions: Directions, { recipe, shape }: Enforcement, random: Random): Member[] {
  const kept = loneNetwork(shape);
  if (kept) {
    const masked = ({ weights }: Member) => ({
      ...kept,
      weights: weights.map((weight, at) => kept.weights[at] && weight),
    });
    return [
      kept,
      ...policy.monotone.shapes.slice(1).map(() => masked(monotoneStart(kept.network, directions, random))),
    ];
  }
  return policy.monotone.shapes
    .map((hidden) => denseNetwork([data.inputs, recipe.hidden ?? hidden, data.outputs].flat(), recipe.activation))
    .filter((network, at) => at === 0 || !shape || weightCount(network) <= liveWeights(shape))
    .map((network) => monotoneStart(network, directions, random));
}

/** Tries larger and larger networks, until one is as near as makes no difference. `gap` is their root mean square error. */
export async function monotoneStudents(outcome: Outcome, examples: Examples, how: Enforcement) {
  const { recipe, monitor } = how;
  const [random, kept] = [new Random(recipe.seed ?? 0), loneNetwork(how.shape)];
  const view = viewOf(outcome.encoding, kept ?? {});
  const [transfer, all] = [transferSetOf(outcome, examples, view, random), directionsOf(view)];
  const isApart =
    transfer.outputs > 1 && transfer.outputs <= policy.targets.mostApart && recipe.hidden === undefined && !kept;
  const parts = isApart
    ? all.outputs.map((sign, j) => ({ data: withTarget(transfer, j), outputs: [sign] }))
    : [{ data: transfer, outputs: all.outputs }];
  // A fit that was cut short must still be monotone, so this goes on, but briefly.
  const work =
    (monitor.interruption ? policy.monotone.briefWork : policy.monotone.work) * policy.budget.table * effortOf(recipe);
  const wanted = harmlessChange(outcome, examples) ** 2;
  const students: (Member & { square: number })[] = [];
  for (const { data, outputs } of parts) {
    const directions = { ...all, outputs };
    let [best, idle]: [(Member & { square: number }) | undefined, number] = [undefined, 0];
    for (const start of startsFor(data, directions, how, random)) {
      const steps = Math.min(
        policy.monotone.steps.most,
        Math.floor(work / parts.length ** policy.budget.targetsPower / newtonWork(start.network, data)),
      );
      if (
        best &&
        (steps < policy.monotone.steps.least ||
          best.square < 2 * wanted ||
          idle > policy.monotone.patience ||
          monitor.interruption)
      )
        break;
      monitor.report({ stage: 'Making the model monotone', fraction: 1 });
      const plan = {
        directions,
        wanted,
        steps: Math.max(policy.monotone.steps.least, steps),
        keepsZeros: kept !== undefined,
      };
      const own = await descendMonotone(start, data, plan, best ? monitor : new Monitor());
      if (!best || own.square < policy.monotone.worthwhile * best.square) [best, idle] = [own, 0];
      else idle++;
    }
    students.push(best as Member & { square: number });
  }
  const members = students.map(
    ({ network, weights }, at): Member => ({
      network,
      weights,
      ...(isApart && { mix: students.map((_, j) => [j === at ? students.length : 0]) }),
      ...(kept?.plain && { plain: true }),
    }),
  );
  return { members, gap: Math.sqrt(sum(students.map(({ square }) => square)) / students.length) };
}

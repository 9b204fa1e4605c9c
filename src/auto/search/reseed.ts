/**
 * Moves hidden units to where they are needed. It joins Gui's cure for a rank-deficient Jacobian (4.4.4) to his test
 * for idle weights (chapter 7), and aims them: new units bend at rows that fit badly.
 */
import { argMax, argMin, indices } from '../../core/arrays.ts';
import type { Random } from '../../core/random.ts';
import type { NetworkObjective } from '../../engine/f64/objective.ts';
import { meanOutputs } from '../../engine/predict/predictor.ts';
import { type Matrix, multiply, rowOf, transpose, weightedGram } from '../../linalg/matrix.ts';
import { SubsetRegression } from '../../linalg/subset.ts';
import { type DenseLayer, flat, type Member } from '../../network/network.ts';
import { memberOf, type Unit, unitsOf } from '../../network/units.ts';
import { policy } from '../policy.ts';

const RIDGE = 1e-12;

export interface Change {
  /** The hidden layer to change. */
  readonly layer: number;
  readonly add: number;
  readonly remove: number;
}

function valuesOf({ engine }: NetworkObjective, weights: Float64Array, layer: number): Matrix {
  const data = layer < 0 ? Float64Array.from(engine.data.x) : engine.outputs(weights, { layer });
  return { rows: engine.data.rows, columns: data.length / engine.data.rows, data };
}

/** Pairs of parallel units, since no single step explains a spike, beside rows drawn by their share of the loss. */
function drawUnits(inputs: Matrix, blame: Float64Array, like: Unit[], random: Random): Unit[] {
  let total = 0;
  const cumulative = blame.map((own) => (total += own));
  const steepest = Math.max(policy.search.steepest, inputs.rows ** (1 / inputs.columns) / policy.search.rowsPerBend);
  return Array.from({ length: policy.search.pairs }).flatMap(() => {
    const mark = random.uniform(0, total);
    const centre = rowOf(
      inputs,
      Math.max(
        0,
        cumulative.findIndex((reached) => reached > mark),
      ),
    );
    // Half follow the directions that the network has found useful, which matters when most inputs are not.
    const guide = random.uniform() < policy.search.guided ? like[random.below(like.length)] : undefined;
    const direction = Array.from(centre, (_, i) =>
      guide ? guide[i] * (1 + policy.search.guideNoise * random.normal()) : random.normal(),
    );
    const length = Math.sqrt(direction.reduce((all, value) => all + value * value, 1e-300));
    const steepness = random.logUniform(policy.search.gentlest, steepest) / length;
    const unit = direction.map((value) => value * steepness);
    const bias = -unit.reduce((all, value, i) => all + value * centre[i], 0);
    return [-1, 1].map((side) => [...unit, bias + side * random.uniform(0, policy.search.pairOffset)]);
  });
}

/** The outputs that one Newton step on each row's own loss would give, and how much each row counts. */
function wantedOutputs(objective: NetworkObjective, weights: Float64Array) {
  const { engine } = objective;
  const { rows, outputs } = engine.data;
  const [gradient, diagonal] = [new Float64Array(rows * outputs), new Float64Array(rows * outputs)];
  engine.measure(weights, objective.criterion, { gradient, diagonal });
  const [wanted, importance] = [engine.outputs(weights), objective.shares(weights).slice()];
  for (let row = 0, at = 0; row < rows; row++, at += outputs) {
    let curvature = 1e-300;
    for (let j = 0; j < outputs; j++) curvature += diagonal[at + j] ** 2 / outputs;
    for (let j = 0; j < outputs; j++) wanted[at + j] -= gradient[at + j] / curvature;
    importance[row] *= curvature;
  }
  return { wanted: { rows, columns: outputs, data: wanted }, importance };
}

/** The sums that the next layer's units take now. */
function sumsOf(values: Matrix, units: Unit[]): Matrix {
  const weights = {
    rows: units.length,
    columns: values.columns,
    data: Float64Array.from(units.flatMap((unit) => unit.slice(0, -1))),
  };
  const sums = multiply(values, transpose(weights));
  return { ...sums, data: sums.data.map((value, at) => value + units[at % units.length][values.columns]) };
}

/** Drops the units that cost least to lose, adds those that explain most, and solves for the next layer. */
export function reseed(objective: NetworkObjective, member: Member, change: Change, random: Random): Member {
  const { weights, network } = member;
  const { layer } = change;
  const layers = unitsOf(member);
  const [old, isLast] = [layers[layer], layer === layers.length - 2];
  const [inputs, values] = [valuesOf(objective, weights, layer - 1), valuesOf(objective, weights, layer)];
  const shares = objective.shares(weights);
  const drawn = drawUnits(
    inputs,
    objective.losses(weights).map((loss, row) => loss * shares[row]),
    old,
    random,
  );
  const trial = {
    input: flat(inputs.columns),
    layers: [{ ...(network.layers[layer] as DenseLayer), units: drawn.length }],
  };
  const drawnValues = meanOutputs(
    [{ network: trial, weights: Float64Array.from(drawn.flat()) }],
    inputs.data,
    inputs.rows,
  );

  // Below the last hidden layer, the aim is only to keep what the next layer receives.
  const { wanted, importance } = isLast
    ? wantedOutputs(objective, weights)
    : { wanted: sumsOf(values, layers[layer + 1]), importance: shares };
  const ones = { rows: inputs.rows, columns: 1, data: new Float64Array(inputs.rows).fill(1) };
  const blocks = [values, { rows: inputs.rows, columns: drawn.length, data: drawnValues }, ones, wanted];
  const regression = new SubsetRegression(weightedGram(blocks, importance, RIDGE, wanted.columns), wanted.columns);
  const pool = [...old, ...drawn];
  const kept = Array.from(indices(old.length));
  for (const column of [pool.length, ...kept]) if (regression.isIndependent(column)) regression.toggle(column);

  for (let removed = 0; removed < change.remove; removed++) {
    const worth = kept.map((unit) => regression.effect(unit) * Math.exp(policy.search.worthNoise * random.normal()));
    const [unit] = kept.splice(argMin(worth), 1);
    if (regression.chosen.has(unit)) regression.toggle(unit);
  }
  const size = old.length - change.remove + change.add;
  while (kept.length < size) {
    const unused = Array.from(indices(drawn.length), (unit) => old.length + unit).filter(
      (unit) => !kept.includes(unit),
    );
    const pairs = unused.filter((unit) => (unit - old.length) % 2 === 0 && unused.includes(unit + 1));
    const choices = [
      ...unused.map((unit) => [unit]),
      ...(size - kept.length > 1 ? pairs.map((unit) => [unit, unit + 1]) : []),
    ];
    const gain = ([a, b]: number[]) => (b === undefined ? regression.effect(a) : regression.pairEffect(a, b) / 2);
    for (const unit of choices[isLast ? argMax(choices.map(gain)) : random.below(choices.length)]) {
      kept.push(unit);
      if (regression.isIndependent(unit)) regression.toggle(unit);
    }
  }
  layers[layer] = kept.map((unit) => pool[unit]);
  layers[layer + 1] = layers[layer + 1].map((_, next) =>
    [...kept, pool.length].map(
      (column) =>
        regression.coefficient(column, next) +
        (isLast || column < old.length || column === pool.length ? 0 : 0.03 * random.normal()),
    ),
  );
  return memberOf(network, layers);
}

/** A map of several inputs as a small network, taught by the model. */

import type { Bounds } from '../../auto/goals/bounds.ts';
import { Distiller } from '../../auto/goals/smallest.ts';
import { joined, largest, quantile, smallest } from '../../core/arrays.ts';
import { Monitor } from '../../core/monitor.ts';
import { Random } from '../../core/random.ts';
import type { Encoding } from '../../data/encoding.ts';
import { describeNumbers } from '../../data/learn-encoding.ts';
import type { Member } from '../../network/network.ts';
import { type Unit, unitsOf } from '../../network/units.ts';
import { isFixed } from './arithmetic.ts';
import { searchWorst } from './check.ts';
import {
  type Axis,
  addCosts,
  type Candidate,
  type Corridor,
  type Form,
  outputsOf,
  type Points,
  priceOf,
  priceOfCheapest,
  type Task,
  usageAt,
} from './form.ts';
import { INPUT_BITS, networkForms } from './network-code.ts';
import { along, scatterOf } from './sampling.ts';
import { clamped, isNonlinear, piecesStage, reciprocalStage, shareOf, staged, straightStage } from './stages.ts';

const POINTS = 12_000;
/** The shares of the room that the stages before a network may take together, and the one after it. */
const FOR_STAGES = 0.15;
/** The share that is kept for the rounding in integer sums. */
const FOR_INTEGERS = 0.15;
/** The share of the room that the network is first trained to. Each failure takes as much off again. */
const USED = 0.95;
const MOST_ROUNDS = 4;
/** A target's transform is worth its pieces if it strays from a line by this share of its range. */
const STRONGLY_NONLINEAR = 0.2;
/** About what a weight adds to the price of a network. */
const WEIGHT_PRICE = 13;

/** Large weights cancel, and would magnify the rounding. */
const WEIGHT_LENGTH = { fixed: 30, floating: 150 };

/** The stage after a network, which undoes the target's transform. */
interface OutputStage {
  readonly stage: Form;
  /** The values that the stage takes. */
  readonly range: Axis;
  of(target: number): number;
}

/** The points that a network learns from, and what is wanted at them. */
interface Lesson {
  readonly points: Points;
  readonly wanted: Corridor;
}

const lessonAt = (task: Task, points: Points): Lesson => ({ points, wanted: task.wanted(points) });

function extended(task: Task, { points, wanted }: Lesson, more: Points): Lesson {
  const added = task.wanted(more);
  const both = (part: keyof Corridor) => joined([wanted[part], added[part]]);
  return {
    points: points.map((values, i) => joined([values, more[i]])),
    wanted: { low: both('low'), high: both('high'), centre: both('centre'), model: both('model') },
  };
}

/** The share of its range by which an input's transform may be off, to take no more than the whole room at most points. */
function allowedErrorOf(task: Task, points: Points, i: number): number {
  const [axis, step] = [task.inputs[i], 1e-3];
  const [share, corridor] = [shareOf(axis), task.wanted(points)];
  const moved = points[i].map((value) => along(axis, share(value) + (share(value) < 0.5 ? step : -step), true));
  const usage = task.centre(points.with(i, moved)).map((value, at) => usageAt(corridor, at, value));
  return Math.min(0.05, step / quantile(usage, 0.95));
}

function transformStage(task: Task, points: Points, i: number): Form | undefined {
  const axis = task.inputs[i];
  if (!isNonlinear(axis)) return straightStage(task, axis);
  const [share, one] = [shareOf(axis), isFixed(task.type) ? 2 ** INPUT_BITS : 1];
  const room = () => (FOR_STAGES * allowedErrorOf(task, points, i)) / task.inputs.length;
  // It keeps clear of 0 and 1, between which a network's bounds on its sums hold.
  const inPieces = (own: number) =>
    piecesStage(
      task,
      axis,
      (value) => one * (own + (1 - 2 * own) * share(value)),
      () => one * own * 0.9,
    );
  return reciprocalStage(task, axis) ?? inPieces(room());
}

function outputStageOf(task: Task, { low, high, centre }: Corridor): OutputStage | undefined {
  const { warp } = task.output;
  const axis = { min: smallest(low), max: largest(high), warp };
  if (!warp || !isNonlinear(axis, STRONGLY_NONLINEAR)) return undefined;
  const [share, one] = [shareOf(axis), isFixed(task.type) ? 2 ** INPUT_BITS : 1];
  // The room may be a share of the value, so it is looked up among points of like value.
  const [bands, bandOf] = [
    new Float64Array(16).fill(Infinity),
    (value: number) => Math.min(15, Math.max(0, Math.floor(16 * share(value)))),
  ];
  for (const [at, value] of centre.entries())
    bands[bandOf(value)] = Math.min(bands[bandOf(value)], (high[at] - low[at]) / 2);
  const room = (value: number) =>
    FOR_STAGES * Math.min(bands[bandOf(value)], largest(bands.filter(Number.isFinite))) +
    (isFixed(task.type) ? 0.6 : 0);
  const range = { min: 0, max: one };
  const stage = piecesStage(task, range, (value) => along(axis, value / one, true), room);
  return stage && { stage, range, of: (target) => one * share(target) };
}

/** What stands round a network. */
interface Way {
  readonly stages: readonly Form[];
  readonly after?: OutputStage;
}

function boundsOf(task: Task, { points, wanted: corridor }: Lesson, used: number, { stages, after }: Way): Bounds {
  const unit = isFixed(task.type) ? 2 ** -INPUT_BITS : 1;
  const share = used * (after ? 1 - FOR_STAGES : 1) * (isFixed(task.type) ? 1 - FOR_INTEGERS : 1);
  const rounding = isFixed(task.type) ? 0.5 : 0;
  const [low, high] = [
    corridor.low.map((value) => value + rounding),
    corridor.high.map((value) => value - rounding),
  ].map((edge) => edge.map(after?.of ?? ((value) => value)));
  const inputs = stages.map((stage, i) => outputsOf(stage, [points[i]]).map((value) => value * unit));
  return {
    examples: { rows: low.length, inputs, targets: [low.map((value, at) => (value + high[at]) / 2)] },
    room: low.map((value, at) => (share * (high[at] - value)) / 2),
  };
}

const encodingOf = ({ examples: { inputs, targets } }: Bounds): Encoding => ({
  inputs: inputs.map((values) => ({ kind: 'number', name: '', ...describeNumbers(values), fill: 0, indicator: false })),
  output: { task: 'regress', targets: [{ name: '', ...describeNumbers(targets[0]) }] },
});

/** A member's layers, with the scaling of its inputs and output taken into their weights. */
function unscaled({ examples: { inputs, targets } }: Bounds, member: Member): Unit[][] {
  const [scalings, output] = [inputs.map((values) => describeNumbers(values)), describeNumbers(targets[0])];
  const layers = unitsOf(member);
  layers[0] = layers[0].map((unit) => [
    ...scalings.map(({ scale }, i) => unit[i] / scale),
    scalings.reduce((bias, { centre, scale }, i) => bias - (unit[i] * centre) / scale, unit[inputs.length]),
  ]);
  const last = layers[layers.length - 1][0];
  return layers.with(-1, [
    last.map((weight, at) => weight * output.scale + (at === last.length - 1 ? output.centre : 0)),
  ]);
}

/** The forms of one network, from the cheapest in which a search finds no fault. */
async function networksBy(task: Task, given: Lesson, way: Way, price: number, seed: number): Promise<Candidate[]> {
  const { stages, after } = way;
  const activation = isFixed(task.type) ? 'triweight' : 'cauchy';
  const plan = {
    monitor: new Monitor(),
    random: new Random(seed),
    effort: 1,
    weightLength: isFixed(task.type) ? WEIGHT_LENGTH.fixed : WEIGHT_LENGTH.floating,
    activations: [activation, activation, activation],
  } as const;
  const first = boundsOf(task, given, USED, way);
  const beside = priceOf({ cost: addCosts([...stages, ...(after ? [after.stage] : [])].map(({ cost }) => cost)) });
  async function trained(round: number, lesson: Lesson, last?: Member): Promise<Candidate[]> {
    if (round === MOST_ROUNDS) return [];
    const bounds = round === 0 ? first : boundsOf(task, lesson, USED ** (1 + round ** 2), way);
    const distiller = new Distiller(plan, encodingOf(first), bounds);
    const levelled = last && (await distiller.levelled(last));
    const member =
      levelled && levelled.worst <= 1
        ? levelled.member
        : await distiller.smallest((price - beside) / WEIGHT_PRICE, last);
    if (!member) return [];
    const mended = (failures?: Points) =>
      trained(round + 1, failures ? extended(task, lesson, failures) : lesson, member);
    const forms = networkForms(task.type, unscaled(first, member)).map((network) =>
      staged(task, stages, after ? clamped(task, network, stages.length, after.range) : network, after?.stage),
    );
    let failures: Points | undefined;
    for (const [at, form] of forms.entries()) {
      failures = searchWorst(task, form).failures;
      if (!failures) return [{ form, mended }, ...forms.slice(at + 1).map((wider) => ({ form: wider }))];
    }
    return mended(failures);
  }
  return first.room.every((room) => room > 0) ? trained(0, given) : [];
}

/** Small networks, with the learnt transforms and without. They need not beat `price`. */
export async function networksFor(task: Task, price: number, seed: number): Promise<Candidate[]> {
  const lesson = lessonAt(task, scatterOf(task, POINTS, 0));
  const few = lesson.points.map((values) => values.subarray(0, POINTS / 6));
  const straight = task.inputs.map((axis) => straightStage(task, axis));
  const warped = straight.map((own, i) => transformStage(task, few, i) ?? own);
  const [after, isWarped] = [outputStageOf(task, lesson.wanted), warped.some(({ description }) => description)];
  const ways = [
    ...(after ? [{ stages: warped, after }] : []),
    ...(isWarped ? [{ stages: warped }] : []),
    { stages: straight },
  ];
  const found: Candidate[] = [];
  for (const way of ways)
    found.push(...(await networksBy(task, lesson, way, Math.min(price, priceOfCheapest(found)), seed)));
  return found;
}

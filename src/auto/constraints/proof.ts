/**
 * Proves that a model follows its trends over the whole trained range. Either the signs of its weights show it, or
 * its slopes on a grid do: between the nodes, a slope cannot fall by more than its bounded curvature allows.
 */
import { indices, largest, sum } from '../../core/arrays.ts';
import { Random } from '../../core/random.ts';
import { type Encoding, viewOf } from '../../data/encoding.ts';
import { featureSpans } from '../../data/spans.ts';
import { meanOutputs } from '../../engine/predict/predictor.ts';
import type { Predictive } from '../../model/lower.ts';
import { type Member, predictionWorkOf } from '../../network/network.ts';
import { stagesOf } from '../../network/stages.ts';
import { slopeSigns, type ThirdBound, thirdBound } from './derivative-bounds.ts';
import { type Directions, directionsOf, hasTrends, scaledEnds } from './directions.ts';

/** In multiply-adds, for all grids of one model. */
const WORK = 2e10;
const MOST_NODES = 1e6;
const CHUNK_NODES = 8192;
const PROBES = 256;
/** Slopes are central differences over at most this, to either side. */
const LONGEST_STEP = 0.01;
/** A grid need not be finer than leaves this much of a slope open. */
const NEGLIGIBLE = 1e-9;

/** A number's range, or the choices of a category or of a mark for gaps. */
interface Side {
  readonly first: number;
  readonly ends?: readonly number[];
  readonly choices: readonly (readonly number[])[];
}

function sidesOf(view: Encoding): Side[] {
  return featureSpans(view).map(({ input, first, count, marksGaps }) => {
    const column = view.inputs[input];
    if (column.kind === 'number' && !marksGaps) return { first, ends: scaledEnds(column), choices: [] };
    const choices = marksGaps
      ? [[0], [1]]
      : Array.from(indices(count), (own) => Array.from(indices(count), (at) => Number(at === own)));
    return { first, choices };
  });
}

/** How far along a side a node lies. */
type ShareOf = (node: number, side: number) => number;

/** Slopes are least at the edges, more often than not. */
const towardsEdges =
  (random: Random): ShareOf =>
  () =>
    Math.min(1, Math.max(0, random.uniform(-0.3, 1.3)));

/** For each node, the features a step before it in one feature, and then a step after it. */
function pairsAt(sides: readonly Side[], count: number, shareOf: ShareOf, feature: number, step: number): Float64Array {
  const size = sum(sides.map(({ choices }) => choices[0]?.length ?? 1));
  const x = new Float64Array(2 * count * size);
  for (let node = 0; node < count; node++) {
    const from = 2 * node * size;
    for (let side = 0; side < sides.length; side++) {
      const [{ first, ends, choices }, share] = [sides[side], shareOf(node, side)];
      if (ends) x[from + first] = ends[0] + share * (ends[1] - ends[0]);
      else x.set(choices[Math.round(share * (choices.length - 1))], from + first);
    }
    x.copyWithin(from + size, from, from + size);
    x[from + feature] -= step;
    x[from + size + feature] += step;
  }
  return x;
}

/** Such pairs about random points of the trained range. */
export const probesOf = (view: Encoding, count: number, feature: number, step: number, random: Random): Float64Array =>
  pairsAt(sidesOf(view), count, towardsEdges(random), feature, step);

/** The slope that must be added in one feature, for each output, before the proof holds. */
export interface Shortfall {
  readonly plain: Member['plain'];
  readonly feature: number;
  /** Signed as they are to be added. From a few points; `measure` gives those that the proof stands on. */
  readonly estimate: readonly number[];
  measure(): number[];
  /** The slope that each output needs at the nodes, to be sure of none below 0 between them. */
  readonly losses: readonly number[];
}

class Grid {
  private readonly width: number;
  /** The nodes of each side, the step of the differences, and what each output's slope may lose to both. */
  private nodes: number[] = [];
  private step = 0;
  losses: number[] = [];
  /** For each side, and each output. */
  private readonly curvatures: number[][];

  constructor(
    private readonly members: readonly Member[],
    private readonly sides: readonly Side[],
    private readonly directions: Directions,
    private readonly feature: number,
    bounds: readonly ThirdBound[],
  ) {
    this.width = directions.outputs.length;
    this.curvatures = sides.map(({ first, ends }) => {
      const each = ends ? bounds.map((bound) => bound(feature, first)) : [];
      return directions.outputs.map((_, j) => sum(each.map((own) => own[j])) / members.length);
    });
  }

  /** Spaces the nodes so that no side loses more than `loss`. Gives their number. */
  space(loss: number): number {
    const { sides, curvatures, feature } = this;
    const lengths = sides.map(({ ends }) => (ends ? Math.abs(ends[1] - ends[0]) : 0));
    const cells = lengths.map((length, at) =>
      Math.max(1, Math.ceil(length * Math.sqrt(largest(curvatures[at]) / (8 * loss)))),
    );
    const own = curvatures[sides.findIndex(({ first }) => first === feature)];
    this.nodes = sides.map(({ ends, choices }, at) => (ends ? cells[at] + 1 : choices.length));
    this.step = Math.min(LONGEST_STEP, Math.sqrt(loss / largest(own)));
    // Multilinear interpolation is off by at most h² / 8 of the curvature along each side.
    this.losses = own.map(
      (third, j) =>
        (third * this.step ** 2) / 6 +
        sum(lengths.map((length, at) => (curvatures[at][j] * (length / cells[at]) ** 2) / 8)),
    );
    return this.nodes.reduce((all, count) => all * count, 1);
  }

  /** The least slope of each output over some nodes. */
  private leastSlopes(count: number, shareOf: ShareOf): number[] {
    const { sides, directions, feature, width, step } = this;
    const x = pairsAt(sides, count, shareOf, feature, step);
    const outputs = meanOutputs(this.members, x, 2 * count);
    return directions.outputs.map((sign, j) => {
      let least = Infinity;
      for (let at = j; at < outputs.length; at += 2 * width)
        least = Math.min(least, sign * directions.features[feature] * (outputs[at + width] - outputs[at]));
      return least / (2 * step);
    });
  }

  probed(): number[] {
    return this.leastSlopes(PROBES, towardsEdges(new Random(0)));
  }

  measured(): number[] {
    const { nodes } = this;
    const strides = nodes.map((_, side) => nodes.slice(0, side).reduce((all, count) => all * count, 1));
    const total = strides[nodes.length - 1] * nodes[nodes.length - 1];
    let least = this.directions.outputs.map(() => Infinity);
    for (let first = 0; first < total; first += CHUNK_NODES) {
      const shareOf = (node: number, side: number) =>
        (Math.floor((first + node) / strides[side]) % nodes[side]) / (nodes[side] - 1);
      least = this.leastSlopes(Math.min(CHUNK_NODES, total - first), shareOf).map((own, j) => Math.min(own, least[j]));
    }
    return least;
  }

  lacking(slopes: readonly number[]): number[] {
    const { outputs, features } = this.directions;
    return slopes.map(
      (slope, j) => outputs[j] && outputs[j] * features[this.feature] * Math.max(0, this.losses[j] - slope),
    );
  }
}

/** The coarsest grid that leaves most of the least slope, or else the finest that can be afforded. */
function planned(grid: Grid, most: number): Pick<Shortfall, 'estimate' | 'measure' | 'losses'> | undefined {
  if (!(grid.space(1e12) <= most)) return undefined;
  grid.space(1e-3);
  const slopes = grid.probed();
  let loss = Math.max(NEGLIGIBLE, Math.min(...slopes.filter((slope) => slope !== 0), 1) / 64);
  while (grid.space(loss) > most) loss *= 1.2;
  return { losses: grid.losses, estimate: grid.lacking(slopes), measure: () => grid.lacking(grid.measured()) };
}

/** What the proof still needs, beyond what the weights' signs show. Nothing if no proof can be tried. */
export function shortfallsOf({ encoding, members: all }: Predictive): Shortfall[] | undefined {
  const found: Shortfall[] = [];
  // Members that read the inputs in different ways have no grid in common, and a sum of monotone parts is monotone.
  for (const plain of new Set(all.map((member) => member.plain))) {
    const [view, members] = [viewOf(encoding, { plain }), all.filter((member) => member.plain === plain)];
    const [directions, sides, stages] = [directionsOf(view), sidesOf(view), members.map(stagesOf)];
    const isBuiltIn = (feature: number) =>
      stages.every((own) =>
        slopeSigns(own, feature)?.every(
          (sign, j) => !directions.outputs[j] || sign * directions.outputs[j] * directions.features[feature] >= 0,
        ),
      );
    const open = indices(directions.features.length).filter((at) => directions.features[at] !== 0 && !isBuiltIn(at));
    if (open.length === 0) continue;
    const reach = directions.features.map(
      (_, at) => largest(sides.find(({ first }) => first === at)?.ends?.map(Math.abs) ?? [1]) + LONGEST_STEP,
    );
    const bounds = stages.flatMap((own) => thirdBound(own, reach) ?? []);
    if (bounds.length < members.length) return undefined;
    const most = Math.min(MOST_NODES, WORK / (2 * predictionWorkOf(all))) / open.length;
    for (const feature of open) {
      const plan = planned(new Grid(members, sides, directions, feature, bounds), most);
      if (!plan) return undefined;
      const inMean = (slopes: readonly number[]) => slopes.map((slope) => (slope * members.length) / all.length);
      found.push({
        plain,
        feature,
        losses: plan.losses,
        estimate: inMean(plan.estimate),
        measure: () => inMean(plan.measure()),
      });
    }
  }
  return found;
}

const isNone = (slopes: readonly number[]) => slopes.every((slope) => slope === 0);

/** False also where it may be so, but cannot be shown. */
export function isMonotone(model: Predictive): boolean {
  const shortfalls = hasTrends(model.encoding) ? shortfallsOf(model) : [];
  return !!shortfalls?.every(({ estimate }) => isNone(estimate)) && shortfalls.every((own) => isNone(own.measure()));
}

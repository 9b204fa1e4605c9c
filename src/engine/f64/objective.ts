import { pick } from '../../core/arrays.ts';
import { isConstant } from '../../core/formula.ts';
import type { Aggregate, Criterion } from '../../criteria/criterion.ts';
import { rowShares } from '../../data/dataset.ts';
import { type Curvature, rowSpaceCurvature, wholeCurvature } from '../../linalg/curvature.ts';
import { addScaled, identical } from '../../linalg/vector.ts';
import type { CurvedObjective } from '../../optimize/objective.ts';
import type { DenseEngine, JacobianRows } from './engine.ts';
import type { RowTerms } from './first-order.ts';

/** The share of a step at which the outputs' second derivative is sampled (Transtrum and Sethna). */
const PROBE = 0.1;

interface Visited extends Aggregate {
  readonly weights: Float64Array;
  readonly losses: Float64Array;
  gradient?: Float64Array;
  curvature?: { readonly matrix: Curvature; readonly free?: Int32Array };
}

/** A criterion of a network's outputs, as a function of its weights. */
export class NetworkObjective implements CurvedObjective {
  private readonly rowWeights: Float64Array;
  private readonly terms: Omit<RowTerms, 'losses'>;
  private readonly seeds: Float64Array;
  private change?: Float64Array;
  /** The last point whose value was asked for, and the last whose derivatives were, which `terms` belongs to. */
  private trial?: Visited;
  private base?: Visited;

  constructor(
    readonly engine: DenseEngine,
    readonly criterion: Criterion,
  ) {
    const perOutput = () => new Float64Array(engine.data.y.length);
    this.rowWeights = rowShares(engine.data);
    this.terms = { gradient: perOutput(), diagonal: perOutput(), left: perOutput(), right: perOutput() };
    this.seeds = perOutput();
  }

  private get isDiagonal(): boolean {
    return isConstant(this.criterion.loss.root.left, 0);
  }

  private visit(weights: Float64Array): Visited {
    if (this.base && identical(this.base.weights, weights)) return this.base;
    if (this.trial && identical(this.trial.weights, weights)) return this.trial;
    const losses = new Float64Array(this.engine.data.rows);
    this.engine.measure(weights, this.criterion, { losses });
    this.trial = { weights: weights.slice(), losses, ...this.criterion.aggregate(losses, this.rowWeights) };
    return this.trial;
  }

  private settle(weights: Float64Array): Visited {
    const point = this.visit(weights);
    if (point !== this.base) {
      const { gradient, diagonal } = this.terms;
      this.engine.measure(weights, this.criterion, this.isDiagonal ? { gradient, diagonal } : this.terms);
    }
    this.base = point;
    return point;
  }

  value(weights: Float64Array): number {
    return this.visit(weights).value;
  }

  /** The loss of each row. */
  losses(weights: Float64Array): Float64Array {
    return this.visit(weights).losses;
  }

  /** How much each row counts. */
  shares(weights: Float64Array): Float64Array {
    return this.visit(weights).shares;
  }

  /** Each row's derivative of the loss, times a factor for the row. */
  private scaledGradients(factors: Float64Array, point: Visited): Float64Array {
    this.settle(point.weights);
    const { seeds, terms } = this;
    const { rows, outputs } = this.engine.data;
    for (let k = 0, at = 0; k < rows; k++)
      for (let j = 0; j < outputs; j++, at++) seeds[at] = factors[k] * terms.gradient[at];
    return seeds;
  }

  gradient(weights: Float64Array): Float64Array {
    const point = this.settle(weights);
    const { shares } = point;
    point.gradient ??= this.engine.pullBack(
      weights,
      this.scaledGradients(shares, point),
      this.engine.rowsWithShare(shares),
    );
    return point.gradient;
  }

  /** One column of each row's root, times the root of the row's share. */
  private rootColumn(column: number, point: Visited): Float64Array {
    const { seeds } = this;
    const { shares } = this.settle(point.weights);
    const { diagonal, left, right } = this.terms;
    const { rows, outputs } = this.engine.data;
    for (let k = 0, at = 0; k < rows; k++, at += outputs) {
      const scale = Math.sqrt(shares[k]);
      for (let j = 0; j < outputs; j++) seeds[at + j] = -scale * left[at + j] * right[at + column];
      seeds[at + column] += scale * diagonal[at + column];
    }
    return seeds;
  }

  curvature(weights: Float64Array, free?: Int32Array): Curvature {
    const point = this.settle(weights);
    const known = point.curvature;
    if (known && (known.free === free || String(known.free) === String(free))) return known.matrix;
    const { engine } = this;
    const { shares, spread } = point;
    const sets = Array.from(
      { length: engine.data.outputs },
      (_, column): JacobianRows => ({ seeds: () => this.rootColumn(column, point) }),
    );
    if (spread) {
      // Centring each row keeps the sum semi-definite. Subtracting λggᵀ afterwards would cancel at a large λ.
      const offsets = shares.map((share) => Math.sqrt(spread.tilt * share));
      const less = spread.centred ? { offsets, centre: this.gradient(weights) } : undefined;
      sets.push({ seeds: () => this.scaledGradients(offsets, point), less });
    }
    const rows = engine.rowsWithShare(shares);
    const matrix = prefersRowSpace(free?.length ?? engine.size, sets.length * rows.length)
      ? rowSpaceCurvature(engine.jacobian(weights, sets, rows, free))
      : wholeCurvature(engine.gram(point.weights, sets, rows, free));
    point.curvature = { matrix, free };
    return matrix;
  }

  bend(weights: Float64Array, step: Float64Array, free?: Int32Array): Float64Array {
    const { engine } = this;
    const point = this.settle(weights);
    // Here the seeds serve as room for the outputs.
    const outputs = engine.outputs(weights, { into: this.seeds });
    this.change = engine.outputs(addScaled(weights, PROBE, step), { fleeting: true, into: this.change });
    const { change } = this;
    for (let at = 0; at < change.length; at++) change[at] -= outputs[at];
    const moved = engine.pullBack(weights, this.weigh(change, point), engine.rowsWithShare(point.shares));
    const straight = this.curvature(weights, free).times(free ? pick(step, free) : step);
    return (free ? pick(moved, free) : moved).map((value, i) => (2 / PROBE) * (value / PROBE - straight[i]));
  }

  /** W · change, where W is the criterion's second derivative with respect to all outputs. */
  private weigh(change: Float64Array, { shares, spread }: Visited): Float64Array {
    const { seeds } = this;
    const { gradient, diagonal, left, right } = this.terms;
    const { rows, outputs } = this.engine.data;
    if (outputs === 1 && !spread && this.isDiagonal) {
      for (let k = 0; k < rows; k++) seeds[k] = shares[k] * diagonal[k] * diagonal[k] * change[k];
      return seeds;
    }
    let centre = 0;
    for (let at = 0; spread?.centred && at < change.length; at++)
      centre += shares[Math.floor(at / outputs)] * gradient[at] * change[at];
    const tilt = spread?.tilt ?? 0;
    for (let k = 0; k < rows; k++) {
      const from = k * outputs;
      const to = from + outputs;
      let alongLeft = 0;
      let alongRight = 0;
      let lossChange = -centre;
      for (let at = from; at < to; at++) {
        alongLeft += left[at] * change[at];
        lossChange += gradient[at] * change[at];
      }
      for (let at = from; at < to; at++) {
        seeds[at] = diagonal[at] * change[at] - right[at] * alongLeft;
        alongRight += right[at] * seeds[at];
      }
      for (let at = from; at < to; at++)
        seeds[at] = shares[k] * (diagonal[at] * seeds[at] - left[at] * alongRight + tilt * lossChange * gradient[at]);
    }
    return seeds;
  }
}

/** Row space loses digits when the damping is tiny, so it is used only where it saves much. */
export const prefersRowSpace = (weights: number, residuals: number): boolean =>
  weights > 200 && weights > 2 * residuals;

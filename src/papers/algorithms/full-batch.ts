import { InputError } from '../../core/errors.ts';
import { counted } from '../../core/words.ts';
import type { Loss } from '../../criteria/loss.ts';
import { isotropicSmoothL1, smoothL1 } from '../../criteria/losses/smooth-l1.ts';
import { mean } from '../../criteria/mean.ts';
import { type Dataset, rowShares } from '../../data/dataset.ts';
import type { Scores } from '../../engine/batch.ts';
import { DenseEngine, LARGEST_GRAM } from '../../engine/f64/engine.ts';
import { NetworkObjective } from '../../engine/f64/objective.ts';
import { dot } from '../../linalg/vector.ts';
import type { Optimizer, Point } from '../../optimize/driver.ts';
import { firstOrder, unitGradient } from '../../optimize/first-order.ts';
import type { CurvedObjective } from '../../optimize/objective.ts';
import { optimizers } from '../../optimize/optimizers.ts';
import type { PaperOptions } from '../../options/papers.ts';
import { criterionOf, type Epochs, type Mode, type Phase, type Track } from './mode.ts';
import { decayingRate, ruleOf } from './rates.ts';

/** Past this many weights, BFGS spends more on its matrix than on the rows. */
const USUAL_BFGS = 500;

/** An epoch is one step on all rows, in float64. */
export class FullBatch implements Mode {
  readonly data: Dataset;
  work = 0;
  private readonly rowShares: Float64Array;
  private readonly scorers = new Map<Dataset, DenseEngine>();

  constructor(
    readonly engine: DenseEngine,
    readonly loss: Loss,
    private readonly options: PaperOptions = {},
  ) {
    this.data = engine.data;
    this.rowShares = rowShares(engine.data);
    this.scorers.set(engine.data, engine);
    const kind = options.optimizer && optimizers[options.optimizer];
    if (kind && 'create' in kind && kind.holdsMatrix && engine.size > LARGEST_GRAM)
      throw new InputError(`BFGS cannot hold a matrix for ${counted(engine.size, 'weight')}. Use --optimizer lbfgs.`);
  }

  track(): Track {
    const usual = this.engine.size <= USUAL_BFGS ? 'ssbfgs' : 'lbfgs';
    const kind = optimizers[this.options.optimizer ?? usual];
    if ('rule' in kind) return this.fixedRateTrack();
    const optimizer = kind.create(this.options);
    // Without the rows below a high Fmin the gradient may not lead down. From then on, all rows count.
    const memory = { countsAll: false };
    const track = (phase: Phase): Epochs => {
      const cut = this.epochs(phase, optimizer);
      if (phase.cutoff === undefined) return cut;
      const whole = this.epochs({ ...phase, cutoff: undefined }, optimizer);
      async function next(from: Point) {
        const point = memory.countsAll ? undefined : await cut.next(from);
        memory.countsAll = !point;
        return point ?? whole.next(from);
      }
      return { ...whole, next };
    };
    return Object.assign(track, { memories: [optimizer.memory, memory] });
  }

  private fixedRateTrack(): Track {
    const rates = decayingRate(this.options);
    let rate = 0;
    const optimizer = firstOrder(ruleOf(this.options), () => rate);
    // RAE's normalised gradient is NRAE's, which needs no large exponent.
    const track = (phase: Phase) =>
      this.epochs(
        { ...phase, exponential: false },
        {
          step(objective, from) {
            rate = rates.next(phase);
            return optimizer.step(phase.exponential ? unitGradient(objective) : objective, from);
          },
        },
      );
    return Object.assign(track, { memories: [optimizer.memory, rates.memory] });
  }

  private epochs(phase: Phase, optimizer: Optimizer<CurvedObjective>): Epochs {
    const { engine } = this;
    const isShens = this.options.optimizer === 'fixed-newton' && this.loss === smoothL1;
    const objective = new NetworkObjective(engine, criterionOf(isShens ? isotropicSmoothL1 : this.loss, phase));
    // An epoch pays for the gradient at its end, so that its cost does not depend on what a resumed run has cached.
    this.work += 4 * engine.size * engine.data.rows;
    const next = async (from: Point) => {
      objective.gradient(from.weights);
      const before = engine.work;
      const point = await optimizer.step(objective, from);
      if (point) objective.gradient(point.weights);
      this.work += engine.work - before;
      return point;
    };
    return {
      value: (weights) => objective.value(weights),
      meanLoss: (weights) => dot(objective.losses(weights), this.rowShares),
      next,
    };
  }

  score(weights: Float64Array, data: Dataset): Scores {
    const engine = this.scorers.get(data) ?? new DenseEngine(this.engine.network, data);
    this.scorers.set(data, engine);
    const losses = new Float64Array(data.rows);
    engine.measure(weights, { ...mean(this.loss), smoothing: this.options.smoothing }, { losses });
    return { losses, outputs: engine.outputs(weights) };
  }
}

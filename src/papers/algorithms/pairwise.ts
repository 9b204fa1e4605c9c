/** Algorithm 4, and its extension to mini-batches. At λ = 0 it is LMS. */
import { indices, largest, nonZero, pick, roundUp, sum } from '../../core/arrays.ts';
import type { Monitor } from '../../core/monitor.ts';
import type { Random } from '../../core/random.ts';
import type { Loss } from '../../criteria/loss.ts';
import { type Dataset, rowShares } from '../../data/dataset.ts';
import type { BatchEngine, Pass, Scores } from '../../engine/batch.ts';
import { dot, scaled } from '../../linalg/vector.ts';
import { multiplyAdds } from '../../network/network.ts';
import type { Point } from '../../optimize/driver.ts';
import type { PaperOptions } from '../../options/papers.ts';
import { criterionOf, type Mode, type Phase, type Track } from './mode.ts';
import { pixelRate } from './pixels.ts';
import { decayingRate } from './rates.ts';

/** Multiply-adds between two looks at the clock and at signals. */
const STRETCH_WORK = 5e8;
/** Learning from a row costs as much as scoring it so many times. */
export const LEARNING_WORK = 3;
/** Over so many rows, the losses that they had when they were met are a good measure, and spare a pass to score them. */
const ROWS_FOR_RUNNING_LOSS = 10_000;

/** An epoch is a pass over the shuffled rows, in float32, with a step after each row or each mini-batch. */
export class Pairwise implements Mode {
  readonly data: Dataset;
  readonly loss: Loss;
  work = 0;
  private readonly rowShares: Float64Array;
  /** The weights that the engine holds, and the track that its momentum belongs to. */
  private held?: Float64Array;
  private owner?: Track;
  private scored?: { weights: Float64Array; smoothing?: number; scores: Scores };

  constructor(
    private readonly engine: BatchEngine,
    private readonly random: Random,
    private readonly monitor: Monitor,
    private readonly options: PaperOptions & { readonly tempersTilt?: boolean } = {},
  ) {
    this.data = engine.setup.data;
    this.loss = engine.setup.loss;
    this.rowShares = rowShares(this.data);
  }

  track(): Track {
    const rates = decayingRate(this.options);
    const track: Track = (phase) => {
      const criterion = criterionOf(this.loss, { ...phase, exponential: false });
      const losses = async (weights: Float64Array) => (await this.scoreOwn(weights, phase.smoothing)).losses;
      const aggregate = async (weights: Float64Array) => criterion.aggregate(await losses(weights), this.rowShares);
      const value = async (weights: Float64Array) => (await aggregate(weights)).value;
      let running: Point | undefined;
      const next = async (from: Point) => {
        const tilt =
          phase.lambda === 0 ? {} : await this.tilt(phase, async () => (await aggregate(from.weights)).shares);
        if (this.owner !== track) await this.engine.restoreState();
        this.owner = track;
        const met = await this.pass(from.weights, { ...tilt, smoothing: phase.smoothing }, rates.next(phase));
        if (phase.lambda !== 0) this.work += this.data.rows * multiplyAdds(this.engine.setup.network);
        const isMeasured = phase.lambda === 0 && this.data.rows >= ROWS_FOR_RUNNING_LOSS && !this.monitor.interruption;
        running = isMeasured ? met : undefined;
        return running ?? { weights: met.weights, value: await value(met.weights) };
      };
      const meanLoss = async (weights: Float64Array) => running?.value ?? dot(await losses(weights), this.rowShares);
      return { value, meanLoss, next };
    };
    return Object.assign(track, { memories: [rates.memory] });
  }

  async save() {
    return { random: this.random.state, rule: await this.engine.saveState() };
  }

  async restore({ random, rule }: Awaited<ReturnType<Pairwise['save']>>, track: Track): Promise<void> {
    this.random.state = random;
    this.owner = track;
    await this.engine.restoreState(rule);
  }

  /** Gives the weights after the pass, and the mean of the losses that the rows had when they were met. */
  private async pass(from: Float64Array, { rowWeights, ...how }: Partial<Pass>, rate: number): Promise<Point> {
    const { engine, random, monitor } = this;
    const { network, batch } = engine.setup;
    // Algorithm 5: a row of no weight is neither passed forward nor back.
    const order = random.shuffle(indices(this.data.rows).filter((row) => rowWeights?.[row] !== 0));
    const stretch = roundUp(((engine.pace ?? 1) * STRETCH_WORK) / multiplyAdds(network), batch);
    await this.hold(from);
    let total = 0;
    for (let first = 0; first < order.length && !monitor.interruption; first += stretch) {
      const rows = order.subarray(first, first + stretch);
      const pass = { ...how, rows, rate: () => rate, seed: random.seed() };
      const loss = await engine.train({ ...pass, rowWeights: rowWeights && pick(rowWeights, rows) });
      total += loss * sum(pick(this.rowShares, rows));
      await monitor.yieldIfDue();
    }
    this.work += LEARNING_WORK * order.length * multiplyAdds(network);
    const weights = await engine.readWeights();
    this.held = weights;
    // The last step may overflow, which no loss has shown yet.
    return { weights, value: Number.isFinite(dot(weights, weights)) ? total : Number.NaN };
  }

  private async tilt(phase: Phase, sharesAtStart: () => Promise<Float64Array>): Promise<Partial<Pass>> {
    const { lambda, exponential, cutoff } = phase;
    const { batch } = this.engine.setup;
    if (batch > 1 && batch < this.data.rows) return { lambda, cutoff, normalise: exponential };
    // Lines 2 to 10: each row's ηₖ / Σ η, from the start of the epoch. The engine applies the rows' own weights.
    const shares = await sharesAtStart();
    const printed = shares.map((share, k) => share && share / (this.rowShares[k] * shares.length));
    // One step on all rows needs their sum, and the engine takes the mean of those that have a weight.
    if (batch > 1)
      return { rowWeights: scaled(printed, nonZero(printed).length * this.tempering(shares)), normalise: exponential };
    // Normalising one row's gradient would cancel its weight. RAE is divided by its largest term instead (eq. 6.4).
    return { rowWeights: exponential ? scaled(printed, 1 / largest(printed)) : printed };
  }

  /** A large λ gives one row all the weight, and a rate that suits a mean over many would then saturate the network. */
  private tempering(shares: Float64Array): number {
    const { tempersTilt, rate } = this.options;
    if (!tempersTilt || !rate) return 1;
    return Math.min(1, pixelRate(this.engine.setup.network, 1 / dot(shares, shares)) / rate);
  }

  private async hold(weights: Float64Array): Promise<void> {
    if (this.held !== weights) await this.engine.setWeights(weights);
    this.held = weights;
  }

  /** The training rows' scores, which an epoch's end, the next one's start and EGDC all ask for. */
  private async scoreOwn(weights: Float64Array, smoothing?: number): Promise<Scores> {
    if (this.scored?.weights !== weights || this.scored.smoothing !== smoothing) {
      await this.hold(weights);
      this.scored = { weights, smoothing, scores: await this.engine.score(undefined, smoothing) };
    }
    return this.scored.scores;
  }

  async score(weights: Float64Array, data: Dataset): Promise<Scores> {
    if (data === this.data) return this.scoreOwn(weights, this.options.smoothing);
    await this.hold(weights);
    return this.engine.score(data, this.options.smoothing);
  }
}

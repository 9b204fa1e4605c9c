/** Algorithm 4, and its extension to mini-batches. At λ = 0 it is LMS. */
import { indices, largest, pick, roundUp } from '../../core/arrays.ts';
import type { Monitor } from '../../core/monitor.ts';
import type { Random } from '../../core/random.ts';
import type { Loss } from '../../criteria/loss.ts';
import { type Dataset, rowShares } from '../../data/dataset.ts';
import type { BatchEngine, Pass, Scores } from '../../engine/batch/engine.ts';
import { multiplyAdds } from '../../network/network.ts';
import type { PaperOptions } from '../../options/papers.ts';
import { criterionOf, type Mode, type Phase, type Track } from './mode.ts';
import { decayingRate } from './rates.ts';

/** Multiply-adds between two looks at the clock and at signals. */
const STRETCH_WORK = 5e8;

/** An epoch is a pass over the shuffled rows, in float32, with a step after each row or each mini-batch. */
export class Pairwise implements Mode {
  readonly data: Dataset;
  readonly loss: Loss;
  work = 0;
  private readonly rowShares: Float64Array;
  /** The weights that the engine holds, and the track that its momentum belongs to. */
  private held?: Float64Array;
  private owner?: Track;
  private scored?: { weights: Float64Array; smoothing?: number; losses: Float64Array };

  constructor(
    private readonly engine: BatchEngine,
    private readonly random: Random,
    private readonly monitor: Monitor,
    private readonly options: PaperOptions = {},
  ) {
    this.data = engine.setup.data;
    this.loss = engine.setup.loss;
    this.rowShares = rowShares(this.data);
  }

  track(): Track {
    const rates = decayingRate(this.options);
    const track: Track = (phase) => {
      const criterion = criterionOf(this.loss, { ...phase, exponential: false });
      const losses = (weights: Float64Array) => this.losses(weights, phase.smoothing);
      const aggregate = async (weights: Float64Array) => criterion.aggregate(await losses(weights), this.rowShares);
      const value = async (weights: Float64Array) => (await aggregate(weights)).value;
      const next = async (from: { weights: Float64Array }) => {
        const { shares } = await aggregate(from.weights);
        if (this.owner !== track) await this.engine.restoreState();
        this.owner = track;
        const weights = await this.pass(from.weights, phase, shares, rates.next(phase));
        return { weights, value: await value(weights) };
      };
      return { value, losses, next };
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

  private async pass(from: Float64Array, phase: Phase, shares: Float64Array, rate: number): Promise<Float64Array> {
    const { engine, random, monitor } = this;
    const { network, batch } = engine.setup;
    const order = random.shuffle(indices(this.data.rows));
    const { rowWeights, ...tilt } = this.tilt(phase, shares);
    const stretch = roundUp(((engine.pace ?? 1) * STRETCH_WORK) / multiplyAdds(network), batch);
    await this.hold(from);
    for (let first = 0; first < order.length && !monitor.interruption; first += stretch) {
      const rows = order.subarray(first, first + stretch);
      const pass = { rows, rate: () => rate, smoothing: phase.smoothing, seed: random.seed() };
      await engine.train({ ...pass, ...tilt, rowWeights: rowWeights && pick(rowWeights, rows) });
      await monitor.breathe();
    }
    this.work += 4 * order.length * multiplyAdds(network);
    this.held = await engine.readWeights();
    return this.held;
  }

  private tilt({ lambda, exponential }: Phase, shares: Float64Array): Partial<Pass> {
    if (lambda === 0) return {};
    if (this.engine.setup.batch > 1) return { lambda, normalise: exponential };
    // Lines 2 to 10: each row's ηₖ / Σ η, from the start of the epoch. The engine applies the rows' own weights.
    const printed = shares.map((share, k) => share && share / (this.rowShares[k] * shares.length));
    // Normalising one row's gradient would cancel its weight. RAE is divided by its largest term instead (eq. 6.4).
    const divisor = exponential ? largest(printed) : 1;
    return { rowWeights: printed.map((weight) => weight / divisor) };
  }

  private async hold(weights: Float64Array): Promise<void> {
    if (this.held !== weights) await this.engine.setWeights(weights);
    this.held = weights;
  }

  private async losses(weights: Float64Array, smoothing?: number): Promise<Float64Array> {
    if (this.scored?.weights !== weights || this.scored.smoothing !== smoothing) {
      await this.hold(weights);
      this.scored = { weights, smoothing, losses: (await this.engine.score(undefined, smoothing)).losses };
    }
    return this.scored.losses;
  }

  async score(weights: Float64Array, data: Dataset): Promise<Scores> {
    await this.hold(weights);
    return this.engine.score(data, this.options.smoothing);
  }
}

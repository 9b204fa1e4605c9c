import type { Monitor } from '../../core/monitor.ts';
import type { Stop } from '../../core/stop.ts';
import { counted } from '../../core/words.ts';
import { type Dataset, rowShares } from '../../data/dataset.ts';
import { dot } from '../../linalg/vector.ts';
import { type Descent, type DescentState, minimise, type Outcome } from '../../optimize/driver.ts';
import { type StopRule, valueBelow } from '../../optimize/stop-rules.ts';
import type { Pool } from '../../runtime/pool.ts';
import type { TracePoint } from '../../training/trainer.ts';
import type { Epochs, Mode, Phase, Track } from './mode.ts';
import { type Clock, Replay, type Saved } from './replay.ts';

/** What an algorithm gives back. */
export interface Result {
  readonly weights: Float64Array;
  readonly stop: Stop;
}

/** The weights after an epoch, with their mean losses. */
export interface Visit {
  readonly weights: Float64Array;
  readonly loss: number;
  readonly validationLoss?: number;
}

export interface SessionOptions {
  readonly monitor: Monitor;
  /** The budget, which ends at whichever of these comes first. `work` counts multiply-adds. */
  readonly epochs: number;
  readonly work?: number;
  /** δ of the listings. */
  readonly targetLoss?: number;
  /** What every phase has, unless it says otherwise. */
  readonly phase?: Partial<Phase>;
  /** Rows that choose the best weights, in place of the training rows. */
  readonly validation?: Dataset;
  readonly onEpoch?: (session: Session, phase: Phase) => void;
  /** With a pool, the run is checkpointed. */
  readonly pool?: Pool;
}

/** A phase after one of its epochs. */
interface UnderWay {
  readonly session: Pick<Session, 'trace' | 'latest' | 'best' | 'validated'>;
  readonly course: DescentState;
  /** Of the main track, and of the phase's. */
  readonly memories: readonly Track['memories'][];
  readonly mode: unknown;
}

/** The learning curve keeps a point whenever the epoch has grown by this factor. */
const TRACE_GROWTH = 1.02;
const SATURATED = 1.5;

/** One run of an algorithm: its budget, its learning curve, and the best weights of all its phases. */
export class Session {
  epochs = 0;
  trace: TracePoint[] = [];
  /** The mean losses after each epoch of the present phase, if there are validation rows. */
  validated: { readonly loss: number; readonly validationLoss: number }[] = [];
  /** Both are the start, with no known loss, until something is trained. */
  latest: Visit;
  best: Visit;
  private finished?: Stop;
  private readonly mainTrack: Track;
  private readonly replay: Replay<UnderWay>;

  constructor(
    readonly mode: Mode,
    readonly start: Float64Array,
    private readonly options: SessionOptions,
  ) {
    this.latest = this.best = { weights: start, loss: Infinity };
    this.mainTrack = mode.track();
    const loop = options.pool?.loop<Saved<UnderWay>>('paper-method');
    this.replay = new Replay(this, loop);
    // An interruption may end the replay early.
    this.best = loop?.restored?.underWay.value.session.best ?? this.best;
  }

  get clock(): Clock {
    return { epochs: this.epochs, work: this.mode.work, finished: this.finished };
  }

  set clock(clock: Clock) {
    ({ epochs: this.epochs, work: this.mode.work, finished: this.finished } = clock);
  }

  /**
   * Opens a round of a long loop, so that checkpoints need not keep the phases before it. It gives back `state`, the
   * loop's variables, unless the run is resuming: then it gives those of the round that was under way.
   */
  mark<State>(state: State): State {
    return this.replay.mark(state);
  }

  /** The share of the budget that is gone. */
  get spent(): number {
    return Math.max(this.epochs / this.options.epochs, this.mode.work / (this.options.work ?? Infinity));
  }

  /** Set once the whole run must end. */
  get end(): Stop | undefined {
    const stop = this.finished ?? this.options.monitor.interruption;
    if (stop || this.spent < 1) return stop;
    return { code: 'budget', message: `the budget is spent after ${counted(this.epochs, 'epoch')}; see --epochs.` };
  }

  /** Ends a phase that has had this share of the whole budget, and at least one epoch. */
  afterShare(share: number): StopRule {
    const limit = this.spent + share;
    return (values) =>
      values.length > 1 && this.spent >= limit ? { code: 'budget', message: 'the phase had its share.' } : undefined;
  }

  /** Trains one phase. An excursion takes a track of its own, to leave the main optimiser's memory alone. */
  train(phase: Phase, start: Float64Array, until: readonly StopRule[], track = this.mainTrack): Promise<Outcome> {
    const objective = track({ ...this.options.phase, ...phase });
    return this.replay.phase(async (underWay) => {
      this.validated = [];
      if (underWay) await this.restore(underWay, track);
      else if (this.trace.length === 0) await this.record(objective, start, phase);
      const onStep: Descent<Epochs>['onStep'] = (_, __, course) => this.replay.save(() => this.snapshot(course, track));
      return this.descend(phase, { objective, start, until, resumed: underWay?.course, onStep });
    });
  }

  private async snapshot(course: DescentState, track: Track): Promise<UnderWay> {
    const { trace, latest, best, validated } = this;
    const memories = [this.mainTrack.memories, track.memories];
    return { session: { trace, latest, best, validated }, course, memories, mode: await this.mode.save?.() };
  }

  private async restore({ session, memories, mode }: UnderWay, track: Track): Promise<void> {
    Object.assign(this, session);
    for (const [i, own] of [this.mainTrack, track].entries())
      for (const [j, memory] of (own.memories ?? []).entries()) Object.assign(memory ?? {}, memories[i]?.[j]);
    await this.mode.restore?.(mode, track);
  }

  private async descend(phase: Phase, descent: Omit<Descent<Epochs>, 'monitor' | 'optimizer'>): Promise<Outcome> {
    const { monitor, targetLoss = 0, onEpoch } = this.options;
    const outcome = await minimise<Epochs>({
      ...descent,
      monitor,
      until: [valueBelow(targetLoss), () => this.end, ...descent.until],
      optimizer: {
        step: async (objective, from) => {
          const next = await objective.next(from);
          if (!next || !Number.isFinite(next.value)) return next;
          this.epochs++;
          await this.record(objective, next.weights, phase);
          onEpoch?.(this, phase);
          return next;
        },
      },
    });
    if (outcome.stop.code === 'target-reached') this.finished = outcome.stop;
    // Bounded outputs cannot overflow. They saturate, and then stand still well above the first loss.
    const isSaturated =
      outcome.stop.code === 'converged' && phase.lambda === 0 && outcome.value > SATURATED * this.trace[0].loss;
    if (outcome.stop.code === 'diverged' || isSaturated)
      this.finished = { code: 'diverged', message: `training diverged at epoch ${this.epochs + 1}. Lower --rate.` };
    return { ...outcome, stop: this.finished ?? outcome.stop };
  }

  private async record(objective: Epochs, weights: Float64Array, { lambda, smoothing }: Phase): Promise<void> {
    const { validation } = this.options;
    const lossOn = async (data: Dataset) => dot((await this.mode.score(weights, data)).losses, rowShares(data));
    // A phase's own smoothing changes the loss, which would then not compare with that of other phases.
    const loss = smoothing ? await lossOn(this.mode.data) : await objective.meanLoss(weights);
    const validationLoss = validation && (await lossOn(validation));
    this.latest = { weights, loss, validationLoss };
    if (validationLoss !== undefined && this.epochs > 0) this.validated.push({ loss, validationLoss });
    if ((validationLoss ?? loss) < (this.best.validationLoss ?? this.best.loss)) this.best = this.latest;
    if (this.epochs >= TRACE_GROWTH * (this.trace.at(-1)?.step ?? 0))
      this.trace.push({ step: this.epochs, loss, lambda });
  }

  /** The best weights seen, and why the run ended. */
  result(stop: Stop): Result {
    return { weights: this.best.weights, stop: this.end ?? stop };
  }

  /** For an algorithm whose own criterion chooses the weights, unless there are validation rows to do so. */
  resultUnlessValidated(own: Result): Result {
    return this.options.validation ? this.result(own.stop) : own;
  }
}

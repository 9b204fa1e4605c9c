/**
 * What lets an algorithm resume. It runs again from its last mark: the phases that it had finished are answered from
 * here, and the one that was under way goes on from its last saved epoch.
 */
import type { Stop } from '../../core/stop.ts';
import type { Outcome } from '../../optimize/driver.ts';
import type { LoopState } from '../../runtime/journal.ts';

/** All that an algorithm can see of its session between two phases. */
export interface Clock {
  readonly epochs: number;
  readonly work: number;
  readonly finished?: Stop;
}

interface Timed<Value> {
  readonly value: Value;
  readonly clock: Clock;
}

export interface Saved<UnderWay> {
  readonly mark?: Timed<unknown>;
  readonly outcomes: readonly Timed<Outcome>[];
  readonly underWay: Timed<UnderWay>;
}

export class Replay<UnderWay> {
  private lastMark?: Timed<unknown>;
  private outcomes: Timed<Outcome>[] = [];
  /** Set until the run is back where it was. */
  private pending?: Saved<UnderWay>;

  constructor(
    private readonly session: { clock: Clock },
    private readonly loop?: LoopState<Saved<UnderWay>>,
  ) {
    this.pending = loop?.restored;
  }

  private recall<Value>({ value, clock }: Timed<Value>): Value {
    this.session.clock = clock;
    return value;
  }

  /** See `Session.mark`. */
  mark<State>(state: State): State {
    const value = this.pending?.mark ? (this.recall(this.pending.mark) as State) : state;
    [this.lastMark, this.outcomes] = [{ value, clock: this.session.clock }, []];
    return value;
  }

  /** The outcome of the next phase. `train` is told where it stood, if it was under way. */
  async phase(train: (underWay?: UnderWay) => Promise<Outcome>): Promise<Outcome> {
    const { pending } = this;
    const known = pending?.outcomes.at(this.outcomes.length);
    if (!known) this.pending = undefined;
    const value = known ? this.recall(known) : await train(pending && this.recall(pending.underWay));
    if (this.loop) this.outcomes.push({ value, clock: this.session.clock });
    return value;
  }

  /** Offers the state of the phase under way. */
  async save(snapshot: () => Promise<UnderWay>): Promise<void> {
    if (!this.loop?.due) return;
    const underWay = { value: await snapshot(), clock: this.session.clock };
    this.loop.save(() => ({ mark: this.lastMark, outcomes: this.outcomes, underWay }));
  }
}

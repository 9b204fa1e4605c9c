/** The one place that decides which rows are held out. A held-out row is as new as the user's next question will be. */
import { policy } from '../../auto/policy.ts';
import { indices, pick, sum } from '../../core/arrays.ts';
import type { Random } from '../../core/random.ts';
import { type Dataset, subset } from '../dataset.ts';
import { distinctRows, firstsOf, type Partition, sizesOf } from '../distinct.ts';
import type { Factor, Structure } from './structure.ts';

/** Rows to hold out, and rows to learn from. A row that would be new in two ways at once is in neither. */
export interface Fold {
  readonly held: Int32Array;
  readonly rest: Int32Array;
}

export interface TestFold extends Fold {
  /** For each held row, the position in `Splitter.factors` of the way in which it is new. */
  readonly factors: Int32Array;
}

export interface Layout extends Structure {
  /** Each row's time, where the latest rows are the ones to hold out. */
  readonly time?: { readonly name: string; readonly values: ArrayLike<number> };
  /** Single rows are dealt out in this order, so that each fold has all classes or sizes of target. */
  readonly strata?: ArrayLike<number>;
  /** Settings at the ends of a lone input, whose errors would be those of extrapolation. */
  readonly ends?: readonly number[];
}

const [TRAINING, NEITHER] = [-1, -2];

const taken = <Parts extends Partition>(parts: Parts, rows: Int32Array): Parts => ({
  ...parts,
  of: rows.map((row) => parts.of[row]),
});
const renumbered = ({ of }: Partition) => distinctRows([of], of.length);

export class Splitter {
  /** The ways in which rows are held out. The last is by single settings, which tests only known ones if there are others. */
  readonly factors: readonly Factor[];
  readonly rows: number;

  constructor(readonly layout: Layout) {
    this.rows = layout.settings.of.length;
    this.factors = [...(layout.time ? [] : layout.factors), { ...layout.settings, kind: 'rows', names: [] }];
  }

  /** For rows that have no structure. */
  static ofRows(count: number): Splitter {
    return new Splitter({ settings: { of: indices(count), count }, factors: [], unchecked: [] });
  }

  /** The same structure, for some of the rows. */
  take(rows: Int32Array): Splitter {
    const { settings, readings, factors, unchecked, time, strata, ends } = this.layout;
    const kept = renumbered(taken(settings, rows));
    return new Splitter({
      settings: kept,
      readings: readings && renumbered(taken(readings, rows)),
      factors: factors.map((factor) => taken(factor, rows)),
      unchecked: unchecked.map((factor) => taken(factor, rows)),
      time: time && { ...time, values: pick(time.values, rows) },
      strata: strata && pick(strata, rows),
      ends: ends?.map((end) => kept.of[rows.findIndex((row) => settings.of[row] === end)]),
    });
  }

  /** The pieces that may be held out, in the order in which they are dealt. Neighbouring levels go to different folds. */
  private dealingOrder({ kind, count }: Factor, hands: number, random: Random): Int32Array {
    if (kind === 'levels') return indices(count - 1).subarray(1);
    const { strata, ends = [], settings } = this.layout;
    const order = random.shuffle(indices(count));
    if (kind !== 'rows') return order;
    const firsts = firstsOf(settings);
    if (strata) order.sort((a, b) => strata[firsts[a]] - strata[firsts[b]]);
    const inner = order.filter((setting) => !ends.includes(setting));
    for (let first = 0; first < inner.length; first += hands) random.shuffle(inner.subarray(first, first + hands));
    return inner;
  }

  private foldOf(roles: Int32Array): TestFold {
    const all = indices(this.rows);
    const held = all.filter((row) => roles[row] >= 0);
    return { held, rest: all.filter((row) => roles[row] === TRAINING), factors: held.map((row) => roles[row]) };
  }

  /** The latest `share` of the rows, less `skipped`, to be learnt from those before them. */
  latest(times: ArrayLike<number>, share: number, skipped = 0): TestFold {
    const sorted = Float64Array.from(times).filter(Number.isFinite).sort();
    const [from, to] = [share + skipped, skipped].map(
      (later) => sorted[Math.ceil((1 - later) * sorted.length - 1e-9) - 1],
    );
    return this.foldOf(
      indices(this.rows).map((row) =>
        times[row] > to ? NEITHER : times[row] > from ? this.factors.length - 1 : TRAINING,
      ),
    );
  }

  /** The first `count` of the folds that each hold about `share` of every factor's pieces. */
  private dealt(count: number, share: number, random: Random, factors: readonly Factor[]): TestFold[] {
    const roles = Array.from({ length: count }, () => new Int32Array(this.rows).fill(TRAINING));
    const wholes = factors.filter(({ kind }) => kind !== 'rows').length;
    let dealt = 0;
    factors.forEach((factor, role) => {
      const isExtra = factor.kind === 'rows' && wholes > 0;
      const own = isExtra ? share / 2 : Math.min(share, wholes > 1 ? policy.split.mostShare / wholes : 1);
      const hands = Math.max(count, Math.round(1 / own));
      const order = this.dealingOrder(factor, hands, random);
      // Few pieces would leave hands empty, so they go round the folds that exist, from where the last ones stopped.
      const round = Math.max(count, Math.min(hands, order.length));
      const handOf = new Int32Array(factor.count).fill(-1);
      for (const piece of order) handOf[piece] = dealt++ % round;
      for (let row = 0; row < this.rows; row++) {
        const fold = roles[handOf[factor.of[row]]];
        if (fold && fold[row] === TRAINING) fold[row] = role;
        else if (fold && !isExtra && count > 1) fold[row] = NEITHER;
      }
    });
    return roles.map((own) => this.foldOf(own));
  }

  /** None if the table has too few settings for a held-out error to mean anything. */
  folds(random: Random, count?: number): TestFold[] {
    const { layout } = this;
    const { settings, time } = layout;
    const { folds, enoughRows } = policy.split;
    if (settings.count <= policy.layout.fewestPieces && !count && !layout.factors.length) return [];
    // The fewer the rows, the fewer can be spared. A long table needs only a part of itself.
    const usual =
      this.factors.length === 1 && settings.count < policy.split.fewRows ? Math.min(settings.count, 2 * folds) : folds;
    const share = count
      ? 1 / count
      : Math.min(1 / usual, Math.max(enoughRows / this.rows, 1 / (2 * folds)), policy.split.mostRows / this.rows);
    const all = time
      ? Array.from({ length: count ?? policy.split.timeFolds }, (_, fold) =>
          this.latest(time.values, count ? 1 / (2 * count) : 1 / folds, fold / (count ? 2 * count : folds)),
        )
      : this.dealt(
          count ?? usual,
          share,
          random,
          count && this.factors.length > 1 ? this.factors.slice(0, -1) : this.factors,
        );
    return all.filter(({ held, rest }) => held.length > 0 && rest.length > 1);
  }

  /** About `share` of the rows, to validate on. Nothing if either side would have fewer than `fewest`. */
  holdOut(share: number, random: Random, fewest = 5): Fold | undefined {
    if (share * this.rows < fewest - 0.5) return undefined;
    const { time } = this.layout;
    const wholes = this.factors.slice(0, -1);
    const [fold] = time
      ? [this.latest(time.values, share)]
      : wholes.length > 0
        ? this.dealt(1, share / wholes.length, random, wholes)
        : [this.some(share, random)];
    return Math.min(fold.held.length, fold.rest.length) < fewest ? undefined : fold;
  }

  private some(share: number, random: Random): TestFold {
    const { settings } = this.layout;
    const [sizes, isHeld] = [sizesOf(settings), new Uint8Array(settings.count)];
    let left = Math.round(share * sum(sizes));
    for (const setting of random.shuffle(indices(settings.count))) {
      if (left <= 0) break;
      isHeld[setting] = 1;
      left -= sizes[setting];
    }
    return this.foldOf(settings.of.map((setting) => (isHeld[setting] ? 0 : TRAINING)));
  }
}

export interface Split extends Fold {
  readonly training: Dataset;
  readonly validation: Dataset;
}

export const splitBy = (data: Dataset, fold: Fold | undefined): Split | undefined =>
  fold && { ...fold, training: subset(data, fold.rest), validation: subset(data, fold.held) };

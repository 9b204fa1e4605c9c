/**
 * Makes a fitted model follow its inputs' trends, by the least change that can be proved to do so: none, a correction
 * where the rows leave room, a slight tilt, or the nearest network that is monotone by construction. The nearest
 * monotone function to a model is no further from a monotone truth than the model was.
 */
import { indices } from '../../core/arrays.ts';
import type { Examples } from '../../data/encode.ts';
import { features, outputWidth } from '../../data/encoding.ts';
import type { Predictive } from '../../model/lower.ts';
import { denseNetwork, type Member, weightCount } from '../../network/network.ts';
import { handedOn } from '../distil/teacher.ts';
import type { Outcome } from '../outcome.ts';
import { type Addition, correctionsOf } from './correction.ts';
import { hasTrends } from './directions.ts';
import { type Shortfall, shortfallsOf } from './proof.ts';
import { type Enforcement, harmlessChange, monotoneStudents } from './students.ts';

const diagonal = (width: number, value: number) =>
  Array.from(indices(width), (j) => Array.from(indices(width), (k) => (j === k ? value : 0)));

/** Members whose mean is that of the model's, plus the additions. */
function withAdditions({ encoding, members }: Predictive, additions: readonly Addition[]): readonly Member[] {
  const count = members.length + additions.length;
  const times = (factor: number) => (member: Member) => ({
    ...member,
    mix: (member.mix ?? diagonal(outputWidth(encoding), 1)).map((own) => own.map((value) => value * factor)),
  });
  return additions.length === 0
    ? members
    : [...members.map(times(count / members.length)), ...additions.map(({ member }) => times(count)(member))];
}

/** The root mean square of what these slopes add to outputs, over standardised features. */
const sizeOfTilt = (slopes: readonly (readonly number[])[]) =>
  Math.hypot(...slopes.flat()) / Math.sqrt(slopes[0]?.length ?? 1);

/** A model, and the planes that its proof needs added. They are measured only once they may be good enough. */
class Provable {
  readonly shortfalls?: readonly Shortfall[];
  private planes?: Addition[];

  constructor(readonly model: Predictive) {
    this.shortfalls = shortfallsOf(model);
  }

  private measured(shortfalls: readonly Shortfall[]): Addition[] {
    const [inputs, width] = [features(this.model.encoding).length, outputWidth(this.model.encoding)];
    return [...new Set(shortfalls.map(({ plain }) => plain))].flatMap((plain) => {
      const tilts = shortfalls
        .filter((own) => own.plain === plain)
        .map(({ feature, measure }) => ({ feature, slopes: measure() }));
      const [network, size] = [denseNetwork([inputs, width]), sizeOfTilt(tilts.map(({ slopes }) => slopes))];
      const weights = new Float64Array(weightCount(network));
      for (const { feature, slopes } of tilts)
        for (const [j, slope] of slopes.entries()) weights[j * (inputs + 1) + feature] = slope / size;
      return size === 0
        ? []
        : { size, member: { network, weights, mix: diagonal(width, size), ...(plain && { plain }) } };
    });
  }

  /** Members that are proved monotone, if that takes a tilt of no more than `most`. */
  within(most: number): readonly Member[] | undefined {
    const { shortfalls } = this;
    if (!shortfalls || !(sizeOfTilt(shortfalls.map(({ estimate }) => estimate)) <= most)) return undefined;
    this.planes ??= this.measured(shortfalls);
    return Math.hypot(...this.planes.map(({ size }) => size)) <= most
      ? withAdditions(this.model, this.planes)
      : undefined;
  }
}

/** Where its members were replaced, the result has those that they were as `unconstrained`. */
export async function enforceTrends<Given extends Outcome>(
  outcome: Given,
  examples: Examples,
  how: Enforcement,
): Promise<Given> {
  if (!hasTrends(outcome.encoding)) return outcome;
  function taking(members: readonly Member[], note: string): Given {
    const changes = members !== outcome.members && {
      ...handedOn(outcome, members, examples),
      fittedOutputs: undefined,
      unconstrained: outcome.members,
    };
    return { ...outcome, ...changes, notes: [...outcome.notes, note] };
  }
  const [harmless, given] = [harmlessChange(outcome, examples), new Provable(outcome)];
  // Whoever asks for a shape gets no members added to it.
  const mayGrow = how.shape === undefined && how.recipe.hidden === undefined;
  const asItIs = given.within(mayGrow ? harmless : 0);
  const additions = mayGrow && !asItIs && given.shortfalls ? correctionsOf(outcome, examples, given.shortfalls) : [];
  const corrected = additions.length > 0 && new Provable({ ...outcome, members: withAdditions(outcome, additions) });
  const size = Math.hypot(...additions.map((own) => own.size)) / Math.sqrt(outputWidth(outcome.encoding));
  const correctedWithin = (most: number) => (corrected && size <= most ? corrected.within(most - size) : undefined);
  let proved = asItIs ?? correctedWithin(harmless);
  if (!proved) {
    const { members, gap } = await monotoneStudents(outcome, examples, how);
    proved = mayGrow ? (correctedWithin(gap) ?? given.within(gap)) : undefined;
    if (!proved)
      return taking(
        members,
        'The best fit could not be proved monotone, so the model is the nearest network that is so by construction.',
      );
  }
  const lead = proved === outcome.members ? 'The' : 'With a small correction, the';
  return taking(proved, `${lead} model is proved monotone over the trained range.`);
}

/** The best model first, and then the smallest one that stays within the tolerance, at the rows and between them. */

import { argMax, largest } from '../../core/arrays.ts';
import type { Stop } from '../../core/stop.ts';
import { counted, figure, percent, quoted } from '../../core/words.ts';
import type { Examples } from '../../data/encode.ts';
import { type Encoding, features } from '../../data/encoding.ts';
import { addScaled } from '../../linalg/vector.ts';
import type { Predictive } from '../../model/lower.ts';
import { liveWeights } from '../../network/network.ts';
import { withoutDeadUnits } from '../../pruning/dead-units.ts';
import { enforceTrends } from '../constraints/enforce.ts';
import { isMonotone } from '../constraints/proof.ts';
import { handedOn, inputsAround, taught } from '../distil/teacher.ts';
import type { Outcome } from '../outcome.ts';
import { policy } from '../policy.ts';
import type { Run } from '../run.ts';
import { without } from '../sample.ts';
import type { Sample } from '../study.ts';
import { fittedBackwards } from './backwards.ts';
import { atRows, type Bounds, errorsOf, together } from './bounds.ts';
import { marginOf } from './margin.ts';
import { Distiller, distillingOf } from './smallest.ts';
import { errorBoundsOf, type Teacher, teacherOf } from './teacher.ts';

/** What a smaller model may take of the room that the best one leaves. */
export const cautious = (room: number, tolerance: number): number =>
  Math.max(tolerance - policy.tolerance.caution * (tolerance - room), room / policy.tolerance.caution);

/** How a teacher stands to the rows and to the points between them. Errors are in the units of the tolerance. */
interface Review {
  readonly best: Outcome;
  readonly points: Examples;
  readonly errorBounds: Float64Array;
  readonly worstBound: number;
  readonly misses: Float64Array;
}

const needOf = ({ worstBound, misses }: Review) => Math.max(worstBound, largest(misses));

function placeOf({ inputs }: Encoding, points: Examples, row: number): string {
  const values = inputs.flatMap((input, at) =>
    input.kind === 'number' && input.scale > 0 ? `${quoted(input.name)} = ${figure(points.inputs[at][row], 4)}` : [],
  );
  return values.slice(0, 8).join(', ');
}

function whyMissed({ best, points, errorBounds, worstBound, misses }: Review, rows: Bounds, tolerance: number): string {
  const [show, width] = [rows.relative ? percent : figure, points.targets.length];
  const worstPlace = (own: Examples, errors: Float64Array) =>
    placeOf(best.encoding, own, Math.floor(argMax(errors) / width));
  const onRows = `the best model is off by ${show(largest(misses))} at the row ${worstPlace(rows.examples, misses)}, which is above the tolerance ${show(tolerance)}.`;
  if (worstBound <= Math.max(tolerance, largest(misses)))
    return `${onRows} If the rows hold noise or rounding of that size, allow more. If not, add rows near there.`;
  const size = Number.isFinite(worstBound) ? `: the best model may be off by ${show(worstBound)} there` : '';
  return `the rows are too far apart to show that the tolerance ${show(tolerance)} holds between them${size}. Add rows near ${worstPlace(points, errorBounds)}, or allow more. --split rows asks for the rows alone.`;
}

/** `between` is the largest error that the model may have between the rows, if that was asked for. */
function toleranceMet(model: Predictive, rows: Bounds, between?: number): Stop {
  const show = rows.relative ? percent : figure;
  const [worst, size] = [largest(errorsOf(model, rows)), counted(liveWeights(model.members), 'weight')];
  const elsewhere = between === undefined ? '' : `, and up to ${show(between)} between them,`;
  const message = `worst error ${show(worst)} at the rows${elsewhere} is within the tolerance ${show(rows.room[0])} (${size}).`;
  return { code: 'tolerance-met', message };
}

export async function fitWithin(
  run: Run,
  whole: Sample,
  fitBest: (sample: Sample) => Promise<Outcome>,
): Promise<Outcome> {
  const { tolerance = Infinity, relative, split, hidden } = run.recipe;
  const how = { recipe: { ...run.recipe, hidden: undefined }, monitor: run.context.monitor };
  const first = await enforceTrends(await fitBest(whole), whole.examples, how);
  if (run.interruption) return first;
  const { encoding, discounted } = first;
  const { examples } = without(whole, discounted ?? new Int32Array()).sample;
  const rows = atRows(examples, tolerance, relative);
  const inputs = inputsAround(
    { encoding, examples },
    split === 'rows' ? 0 : policy.tolerance.pointsBetween,
    run.random,
  );
  function reviewOf(teacher: Teacher): Review {
    const [best, points] = [teacher.outcome, taught(teacher.outcome, inputs)];
    const errorBounds = errorBoundsOf(teacher, whole.examples, points, relative);
    return { best, points, errorBounds, worstBound: largest(errorBounds) ?? 0, misses: errorsOf(best, rows) };
  }
  const forwards = reviewOf(teacherOf(first));
  const isOpen = needOf(forwards) > policy.tolerance.ample * tolerance && !discounted?.length && !examples.slopes;
  const second = isOpen && (await fittedBackwards({ ...whole, encoding }, fitBest, relative));
  const backwards = second && !run.interruption && isMonotone(second.outcome) && reviewOf(second);
  const review = backwards && needOf(backwards) < needOf(forwards) ? backwards : forwards;
  const { points, errorBounds, worstBound, misses } = review;
  const best = {
    ...review.best,
    members: review.best.members.map((own) => (own.network.basis ? own : { ...own, ...withoutDeadUnits(own) })),
  };
  const missed = (message: string): Outcome => ({
    ...best,
    stop: run.interruption ?? { code: 'tolerance-not-met', message },
  });
  // A model that chases the rows may pass them where the best one does not, but only a little noise is safe to chase.
  const isHopeless =
    worstBound >= tolerance || (split !== 'rows' && largest(misses) > policy.tolerance.mostChased * tolerance);
  if (isHopeless) return missed(whyMissed(review, rows, tolerance));

  const room = errorBounds.map((own) => cautious(tolerance - own, tolerance));
  const between = { examples: points, room, relative };
  const bestPasses = largest(misses) <= tolerance;
  const mayStay = bestPasses && hidden === undefined;
  const distiller = new Distiller(distillingOf(run), encoding, together([rows, between]));
  const mostWeights = mayStay ? liveWeights(best.members) : Infinity;
  const found = features(encoding).length > 0 ? await distiller.smallest(mostWeights) : undefined;
  const small = found && (await distiller.thinned(found));
  if (!small && !bestPasses) return missed(whyMissed(review, rows, tolerance));
  if (!small && !mayStay && features(encoding).length > 0)
    return missed(
      `no network up to --hidden ${hidden} is within the tolerance. The best model is, and it is larger. Allow more units, or leave --hidden out.`,
    );

  const outcome = small
    ? { ...handedOn(best, [small], whole.examples), notes: best.notes.filter((note) => !note.startsWith('Chosen')) }
    : best;
  const total = addScaled(errorsOf(outcome, between), 1, errorBounds);
  const left = (errors: Float64Array) => errors.map((error) => tolerance - error);
  return {
    ...outcome,
    // A best model that misses a row cannot be the middle of what is allowed.
    teacher: small && bestPasses ? best.members : undefined,
    margin: marginOf(encoding, [
      { ...rows, room: left(bestPasses ? misses : errorsOf(outcome, rows)) },
      { ...between, room: left(bestPasses ? errorBounds : total) },
    ]),
    stop: run.interruption ?? toleranceMet(outcome, rows, largest(total)),
  };
}

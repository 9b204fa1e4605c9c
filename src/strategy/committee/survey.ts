/** Cross-validates families, dropping the weak ones fold by fold, and finds the best mix of the rest. */
import { argMax, sum } from '../../core/arrays.ts';
import { type Dataset, subset } from '../../data/dataset.ts';
import { addScaled, scaled } from '../../linalg/vector.ts';
import type { HeldOut } from '../../training/trainer.ts';
import { gainOf, rowLosses } from '../measures.ts';
import type { Study } from '../study.ts';
import { type Family, memberTask, type TrainedMember } from './member.ts';

export interface Entrant {
  readonly family: Family;
  /** One for each fold so far. */
  readonly members: readonly TrainedMember[];
}

export interface Survey {
  /** The best first. */
  readonly entrants: readonly Entrant[];
  /** The held-back rows, fold after fold. */
  readonly rows: Int32Array;
}

export const isLinear = ({ network }: Family): boolean => network.layers.length === 1;

const FINALISTS = 3;
/** A family with this many times the best one's loss is dropped at once. */
const OUTCLASSED = 4;
/** Families are not dropped on fewer held-back rows than this. */
const FEWEST_ROWS_TO_JUDGE = 100;

const heldOutputs = ({ members }: Entrant) =>
  Float64Array.from(members.flatMap((member) => [...(member.heldOutputs ?? [])]));

function lossOf(study: Study, outputs: Float64Array, held: Dataset): number {
  const loss = sum(rowLosses(study, outputs, held));
  return Number.isNaN(loss) ? Infinity : loss;
}

/** Gives nothing if the run is interrupted before any member is trained. `suffices` may end it after the first fold. */
export async function survey(
  study: Study,
  families: readonly Family[],
  suffices?: (firstFold: Survey) => boolean,
): Promise<Survey | undefined> {
  const problem = { data: study.data, loss: study.loss };
  let found: Survey | undefined;
  // The dearest first, so that threads finish together.
  let entrants: Entrant[] = families.toSorted((a, b) => b.work - a.work).map((family) => ({ family, members: [] }));
  for (const fold of study.folds) {
    const inputs = entrants.map(({ family }) => ({ problem, family, fold, seed: study.random.seed() }));
    const trained = await study.context.pool.map(memberTask, inputs, (member) =>
      study.report('Comparing kinds of network', member?.work ?? 0, study.work - study.spent),
    );
    if (found && study.interruption) break;
    const rows = Int32Array.from([...(found?.rows ?? []), ...fold.held]);
    const held = subset(study.data, rows);
    const ranked = entrants
      .flatMap(({ family, members }, index) =>
        trained[index] ? [{ family, members: [...members, trained[index]] }] : [],
      )
      .map((entrant) => ({ entrant, loss: lossOf(study, heldOutputs(entrant), held) }))
      .sort((a, b) => a.loss - b.loss || 0);
    if (ranked.length === 0) break;
    found = { entrants: ranked.map(({ entrant }) => entrant), rows };
    if (fold === study.folds[0] && suffices?.(found)) break;
    const [best] = ranked;
    entrants = found.entrants.filter(
      (_, rank) =>
        (rank < FINALISTS || rows.length < FEWEST_ROWS_TO_JUDGE) && !(ranked[rank].loss > OUTCLASSED * best.loss),
    );
  }
  return found;
}

/** Fills `seats` one by one, each with the family that then helps most (Caruana's ensemble selection). */
export function blend(study: Study, { entrants, rows }: Survey, seats: number): { seats: Entrant[]; heldOut: HeldOut } {
  const held = subset(study.data, rows);
  const outputs = entrants.map(heldOutputs);
  const chosen: Entrant[] = [];
  let total: Float64Array = new Float64Array(held.y.length);
  while (chosen.length < seats) {
    const totals = outputs.map((own) => addScaled(total, 1, own));
    const best = argMax(totals.map((sum) => -lossOf(study, scaled(sum, 1 / (chosen.length + 1)), held)));
    chosen.push(entrants[best]);
    total = totals[best];
  }
  const mixed = scaled(total, 1 / seats);
  const linear = entrants.findIndex(({ family }) => isLinear(family));
  if (linear >= 0) {
    // The mix was chosen on these rows, so it must beat a linear fit by more than a standard error.
    const { errors } = gainOf(rowLosses(study, mixed, held), rowLosses(study, outputs[linear], held));
    if (errors <= 1 || chosen.every(({ family }) => isLinear(family)))
      return { seats: [entrants[linear]], heldOut: { rows, outputs: outputs[linear] } };
  }
  return { seats: chosen, heldOut: { rows, outputs: mixed } };
}

import { counted } from '../../core/words.ts';
import type { Examples } from '../../data/encode.ts';
import type { ModelData } from '../../model/model.ts';
import { liveWeights } from '../../network/network.ts';
import type { Pruned } from '../goals/kept.ts';
import { isMonotone } from './proof.ts';
import { type Enforcement, monotoneStudents } from './students.ts';

/** Pruning retrains without regard to the trends. Its result is made to follow them again, or else is given up. */
export async function stillMonotone(
  model: ModelData,
  pruned: Pruned,
  examples: Examples,
  how: Enforcement,
): Promise<Pruned> {
  const { encoding, members: given, uncertainty, margin, teacher, provenance } = model;
  if (isMonotone({ encoding, members: pruned.members })) return pruned;
  const isWithin = provenance.stop.code === 'tolerance-met';
  if (!isWithin) {
    // The model as it was is the better teacher, and is monotone already.
    const outcome = { encoding, members: given, uncertainty, stop: pruned.stop, notes: [] };
    const { members } = await monotoneStudents(outcome, examples, { ...how, shape: pruned.members });
    const message = `refitted to stay monotone, the model keeps ${liveWeights(members)} of ${counted(liveWeights(given), 'weight')}.`;
    if (liveWeights(members) < liveWeights(given)) return { members, stop: { ...pruned.stop, message } };
  }
  const message = 'no smaller model could be shown to stay monotone, so nothing was removed.';
  return { members: given, margin, teacher, stop: { code: isWithin ? 'tolerance-met' : pruned.stop.code, message } };
}

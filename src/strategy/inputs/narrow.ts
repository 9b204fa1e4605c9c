/** A fit on only the inputs that matter. */
import { indices, sum } from '../../core/arrays.ts';
import { counted, listed } from '../../core/words.ts';
import { type Dataset, withInputs } from '../../data/dataset.ts';
import { features } from '../../data/encoding.ts';
import { addScaled, scaled } from '../../linalg/vector.ts';
import { flat, type Member, placeLayers } from '../../network/network.ts';
import { CLEAN, type Growth, tryGrowth } from '../grow.ts';
import { onFirstFold, outputsOf, rowErrors } from '../measures.ts';
import type { Fitted, Study } from '../study.ts';
import { isWorthScreening, screenInputs } from './screen.ts';

/** Below this mean error, an input that was too faint for the screen's rough networks may be what is left. */
const FAINT = 0.1;
const MOST_ROUNDS = 3;

export interface Narrowing {
  readonly study: Study;
  readonly growth?: Growth;
  /** Makes a fit of `study` into one of the whole table. */
  widen(fitted: Fitted): Fitted;
}

/** The same function of all `width` inputs, with weights of 0 on those that it does not read. */
export function readingAll({ network, weights }: Member, inputs: Int32Array, width: number): Member {
  const [{ units, fanIn }] = placeLayers(network);
  const wide = new Float64Array(weights.length + units * (width - fanIn));
  for (let unit = 0; unit < units; unit++)
    for (let i = 0; i <= fanIn; i++) wide[unit * (width + 1) + (inputs[i] ?? width)] = weights[unit * (fanIn + 1) + i];
  wide.set(weights.subarray(units * (fanIn + 1)), units * (width + 1));
  return { network: { ...network, input: flat(width) }, weights: wide };
}

function noteOn({ encoding }: Study, inputs: Int32Array): string[] {
  const all = features(encoding);
  const names = [...new Set(Array.from(inputs, (at) => encoding.inputs[all[at].input].name))];
  const of = counted(encoding.inputs.length, 'input');
  return names.length < encoding.inputs.length
    ? [`Of the ${of}, the model reads only ${listed(names)}; the others did not help.`]
    : [];
}

async function narrowTo(whole: Study, inputs: Int32Array): Promise<Narrowing> {
  const { data, folds } = whole;
  if (inputs.length % data.inputs === 0) return { study: whole, growth: await tryGrowth(whole), widen: (own) => own };
  const lift = (member: Member) => readingAll(member, inputs, data.inputs);
  const study = whole.part(withInputs(data, inputs), { lift });
  const widen = ({ members, stop, notes, heldOut }: Fitted): Fitted => ({
    members: members.map(lift),
    stop,
    notes: [...noteOn(whole, inputs), ...notes],
    // The other folds' rows helped to choose the inputs.
    heldOut: heldOut && { rows: folds[0].held, outputs: onFirstFold(whole, heldOut) },
  });
  return { study, growth: await tryGrowth(study), widen };
}

/** The rows with what a network leaves unexplained as their targets, at a size near 1. */
function leftOver(whole: Dataset, outputs: Float64Array): Dataset {
  const size = Math.sqrt(sum(rowErrors(outputs, whole, 2)));
  return { ...whole, y: scaled(addScaled(whole.y, -1, outputs), 1 / size) };
}

/** The study of the inputs that matter, which may be all, and a first search on it. */
export async function narrow(whole: Study): Promise<Narrowing> {
  const { data } = whole;
  if (!isWorthScreening(whole)) return narrowTo(whole, indices(data.inputs));
  let inputs = await screenInputs(whole, data);
  let best = await narrowTo(whole, inputs);
  for (let round = 1; round < MOST_ROUNDS && best.study !== whole && !whole.classifies; round++) {
    const { study, growth } = best;
    if (!growth || growth.error > FAINT || growth.error < CLEAN / 1e4 || whole.interruption) break;
    const more = await screenInputs(whole, leftOver(data, outputsOf(growth.member, study.data)));
    if (more.every((input) => inputs.includes(input))) break;
    inputs = Int32Array.from(new Set([...inputs, ...more])).sort();
    const next = await narrowTo(whole, inputs);
    if (!next.growth || next.growth.error > growth.error) break;
    best = next;
  }
  return best;
}

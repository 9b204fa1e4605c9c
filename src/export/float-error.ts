/** Whether a model can afford float: for its arithmetic, or only for its inputs and outputs. */
import { InputError } from '../core/errors.ts';
import { counted } from '../core/words.ts';
import { targetNames } from '../data/encoding.ts';
import type { ModelData } from '../model/model.ts';
import type { Precision } from './language.ts';
import type { FloatError } from './rounding.ts';
import { literal } from './text.ts';
import { sized, toleranceOf } from './tolerance.ts';

/** As shares of a target's range: what float may add to any model, and what it may add to none. */
const [HARMLESS, RUINOUS] = [1e-5, 1e-4];
/** Double arithmetic is slow on a small chip, so it must cut the added error by this factor. */
const WORTHWHILE = 2;
const MOST_NOTES = 5;

/** What float does to one target. */
interface Effect {
  readonly name: string;
  readonly added: number;
  /** The model's worst error on its training rows. A classifier has none. */
  readonly own?: number;
  /** The most that float should add. */
  readonly allowed: number;
}

function effectsOf(model: ModelData, { worst, relative }: FloatError): Effect[] {
  const [{ tolerance }, { trainingErrors }, { output }] = [toleranceOf(model), model.provenance, model.encoding];
  return targetNames(model.encoding).map((name, j) => {
    const own = Array.isArray(trainingErrors) ? trainingErrors[j].maxError : undefined;
    const range = output.task === 'regress' && !relative ? output.targets[j].max - output.targets[j].min : 1;
    const plain = Math.min(RUINOUS * range, Math.max(HARMLESS * range, own ?? range));
    // A model that had missed its tolerance has no margin to lose, so there the added error is judged alone.
    const allowed = tolerance === undefined || own === undefined ? plain : tolerance - (own <= tolerance ? own : 0);
    return { name, added: worst[name], own, allowed };
  });
}

/** Sentences on the added error. Throws if it breaks the model's tolerance. */
function judge(model: ModelData, error: FloatError): string[] {
  const [{ tolerance }, effects] = [toleranceOf(model), effectsOf(model, error)];
  const show = (value: number) => sized(value, error.relative);
  for (const { name, added, own, allowed } of effects) {
    if (!Number.isFinite(added))
      throw new InputError(
        `The numbers behind ${literal(name)} are beyond the range of float. Use --precision double.`,
      );
    if (tolerance === undefined || own === undefined || added <= allowed) continue;
    const refit = added < tolerance / 2 ? `, or fit again with a tolerance below ${show(tolerance - added)}` : '';
    throw new InputError(
      `Float adds up to ${show(added)} to the error of ${literal(name)}. With the model's own worst error of ${show(own)}, ` +
        `that breaks its tolerance of ${show(tolerance)}. Use --precision double${refit}.`,
    );
  }
  const where = `at ${counted(error.points, 'point')} of the trained ranges`;
  const byHarm = [...effects].sort((a, b) => b.added * a.allowed - a.added * b.allowed);
  const notes = (effects.length > MOST_NOTES ? byHarm.slice(0, MOST_NOTES) : effects).map(({ name, added, own }) => {
    if (own === undefined) return `Float moved a probability by up to ${show(added)} ${where}.`;
    const warning = added > own ? ` That is more than the model's own worst error, ${show(own)}.` : '';
    return `Float added up to ${show(added)} to the error of ${literal(name)} ${where}.${warning}`;
  });
  const others = effects.length - notes.length;
  return others > 0 ? [...notes, `It did less harm to the other ${counted(others, 'target')}.`] : notes;
}

/** Chooses the arithmetic behind a float interface. `measure` gives the error that each kind adds. */
export function planFloat(
  model: ModelData,
  measure: (arithmetic: Precision) => FloatError,
): { arithmetic: Precision; floatError: FloatError; notes: string[] } {
  const inFloat = measure('float');
  const ruined = effectsOf(model, inFloat).filter(({ added, allowed }) => !(added <= allowed));
  const inDouble = ruined.length > 0 ? measure('double') : inFloat;
  const saved = ruined.find(({ name, added, allowed }) => {
    const left = inDouble.worst[name];
    return (
      Number.isFinite(left) && (!(added <= WORTHWHILE * left) || (toleranceOf(model).tolerance && left <= allowed))
    );
  });
  if (!saved) return { arithmetic: 'float', floatError: inFloat, notes: judge(model, inFloat) };
  const harm = Number.isFinite(saved.added) ? `move it by up to ${sized(saved.added, inFloat.relative)}` : 'overflow';
  const why = `Inputs and outputs are float, but the arithmetic is double: for ${literal(saved.name)}, float would ${harm}.`;
  return { arithmetic: 'double', floatError: inDouble, notes: [why, ...judge(model, inDouble)] };
}

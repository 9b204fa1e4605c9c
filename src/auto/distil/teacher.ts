/** A fitted model as a teacher: its outputs between the rows are data for a smaller one, which then cannot wiggle there. */

import { columnOf, indices } from '../../core/arrays.ts';
import type { Random } from '../../core/random.ts';
import { meanRow } from '../../data/distinct.ts';
import type { Examples } from '../../data/encode.ts';
import { outputWidth } from '../../data/encoding.ts';
import type { RawColumns } from '../../data/match.ts';
import { pointsBetween } from '../../data/region.ts';
import { ColumnRunner, predictColumns } from '../../engine/predict/columns.ts';
import { addScaled, product } from '../../linalg/vector.ts';
import { lower, type Predictive } from '../../model/lower.ts';
import type { Uncertainty } from '../../model/uncertainty.ts';
import type { Member } from '../../network/network.ts';
import type { HeldOut } from '../../training/trainer.ts';
import { short } from '../../uncertainty/calibrate.ts';
import type { Outcome } from '../outcome.ts';
import { rawPoints } from '../probes.ts';
import type { Sample } from '../study.ts';

/** Points between the rows, and then the rows themselves, as raw columns. */
export function inputsAround(
  { encoding, examples }: Pick<Sample, 'encoding' | 'examples'>,
  count: number,
  random: Random,
): RawColumns {
  const free = Array.from(indices(examples.inputs.length)).filter((at) => encoding.inputs[at].kind === 'number');
  return rawPoints(pointsBetween, examples, { count, random, free });
}

/** Some raw inputs, with the teacher's predictions as their targets. */
export function taught(teacher: Predictive, inputs: RawColumns): Examples {
  const [{ length: rows }, width] = [inputs[0], outputWidth(teacher.encoding)];
  const values = predictColumns(teacher)(inputs, rows);
  return {
    rows,
    inputs,
    targets: Array.from(indices(width), (j) => columnOf(values, width, j)),
  };
}

/** The teacher's account, for a student that takes its place: each held-out error gains what the two differ by. */
export function handedOn(teacher: Outcome, members: readonly Member[], { inputs, rows }: Examples): Outcome {
  const { encoding, uncertainty } = teacher;
  if (!teacher.heldOut && uncertainty?.basis !== 'kernel') return { ...teacher, members, uncertainty: undefined };
  const width = outputWidth(encoding);
  const [before, after] = [teacher.members, members].map((own) =>
    new ColumnRunner(lower({ encoding, members: own })).outputs(inputs, rows),
  );
  const gaps = addScaled(after, -1, before);
  const moved = (held?: HeldOut) =>
    held && {
      ...held,
      outputs: held.outputs.map(
        (output, at) => output + gaps[held.rows[Math.floor(at / width)] * width + (at % width)],
      ),
    };
  return {
    ...teacher,
    members,
    heldOut: moved(teacher.heldOut),
    known: moved(teacher.known),
    latest: moved(teacher.latest),
    uncertainty: widened(uncertainty, meanRow(product(gaps, gaps), width)),
  };
}

/** Intervals that also cover an added error of these mean squares. Those that rest on the old weights are dropped. */
function widened(uncertainty: Uncertainty | undefined, squares: Float64Array): Uncertainty | undefined {
  if (uncertainty?.basis !== 'kernel') return undefined;
  return {
    ...uncertainty,
    targets: uncertainty.targets.map((target, j) => ({ ...target, flat: short(target.flat + squares[j]) })),
  };
}

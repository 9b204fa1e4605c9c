/**
 * A datasheet lists a sensor's reading at even steps of the quantity, and the user wants the quantity from the reading.
 * The curve is often far smoother in the direction in which it was tabulated, and its rounding is in the reading.
 */

import { argMin, indices, joined, largest, pick } from '../../core/arrays.ts';
import { decodeOutputs } from '../../data/decode.ts';
import { type Examples, encode } from '../../data/encode.ts';
import type { Encoding } from '../../data/encoding.ts';
import { unitsBetween } from '../../engine/kernel/matrix.ts';
import { Cholesky } from '../../linalg/cholesky.ts';
import { withJitter } from '../../linalg/jitter.ts';
import { addScaled } from '../../linalg/vector.ts';
import { denseNetwork, type Member } from '../../network/network.ts';
import type { HeldOut } from '../../training/trainer.ts';
import { taught } from '../distil/teacher.ts';
import type { Outcome } from '../outcome.ts';
import { policy } from '../policy.ts';
import { rescaled } from '../sample.ts';
import type { Sample } from '../study.ts';
import { errorsOf, unitsOf } from './bounds.ts';
import { type Teacher, teacherOf } from './teacher.ts';

const swapped = (examples: Examples): Examples => ({ ...examples, inputs: examples.targets, targets: examples.inputs });

function isStrictlyMonotone({ inputs: [x], targets: [y], rows }: Examples): boolean {
  const order = indices(rows).sort((a, b) => y[a] - y[b]);
  const signs = Array.from(order.subarray(1), (row, at) =>
    Math.sign((x[row] - x[order[at]]) * (y[row] - y[order[at]])),
  );
  return signs.every((sign) => sign !== 0 && sign === signs[0]);
}

/** The sample with its one input and one target changed round, if that is a function too. */
function turned({ encoding, examples, splitter }: Sample, relative?: boolean): Sample | undefined {
  const { inputs, output } = encoding;
  const [input] = inputs;
  if (output.task === 'classify' || inputs.length + output.targets.length > 2 || input.kind !== 'number') return;
  if (input.indicator || !isStrictlyMonotone(examples) || (relative && input.min * input.max <= 0)) return;
  const column = ({ name }: { name: string }) => ({ name, min: 0, max: 0, centre: 0, scale: 1 });
  const outline: Encoding = {
    inputs: [{ ...column(output.targets[0]), kind: 'number', fill: 0, indicator: false }],
    output: { task: 'regress', targets: [column(input)] },
  };
  return { encoding: rescaled(outline, swapped(examples)), examples: swapped(examples), splitter };
}

/** So many values, spread as the given ones are. */
function spreadLike(values: ArrayLike<number>, count: number): Float64Array {
  const sorted = Float64Array.from(values).sort();
  return new Float64Array(count).map((_, at) => {
    const place = (at * (sorted.length - 1)) / (count - 1);
    return sorted[Math.floor(place)] + (place % 1) * (sorted[Math.ceil(place)] - sorted[Math.floor(place)]);
  });
}

/** Kernel units through every other point of a curve. */
function interpolants(encoding: Encoding, curve: Examples): Member[] {
  const [{ x, y }, even] = [encode(encoding, curve), indices(policy.tolerance.inverseCentres).map((at) => 2 * at)];
  const [centres, profile] = [pick(x, even), 'matern' as const];
  const network = {
    ...denseNetwork([1, 1]),
    basis: { kind: 'kernel', units: policy.tolerance.inverseCentres, profile } as const,
  };
  return policy.tolerance.inverseLengths.flatMap((length) => {
    const units = unitsBetween({ profile, steepness: [1 / length], shares: [1] }, [centres], [centres]);
    const factor = withJitter((jitter) =>
      Cholesky.of(units, new Float64Array(policy.tolerance.inverseCentres).fill(jitter)),
    );
    return factor ? { network, weights: joined([[1 / length, 1], centres, factor.solve(pick(y, even)), [0]]) } : [];
  });
}

/** A teacher with this encoding, from a fit of the input to the target. Nothing unless the table is a monotone curve. */
export async function fittedBackwards(
  sample: Sample,
  fit: (sample: Sample) => Promise<Outcome>,
  relative?: boolean,
): Promise<Teacher | undefined> {
  const [{ encoding, examples }, turnedSample] = [sample, turned(sample, relative)];
  if (!turnedSample) return undefined;
  const inverse = teacherOf(await fit(turnedSample));
  const curve = swapped(
    taught(inverse.outcome, [spreadLike(examples.targets[0], 2 * policy.tolerance.inverseCentres - 1)]),
  );
  const members = isStrictlyMonotone(curve) ? interpolants(encoding, curve) : [];
  if (members.length === 0 || inverse.outcome.discounted?.length) return undefined;
  const misses = members.map((member) => errorsOf({ encoding, members: [member] }, { examples: curve }));
  const closest = argMin(misses.map(largest));
  const joining = largest(misses[closest]);

  const step = 1e-4 * (curve.targets[0][curve.rows - 1] - curve.targets[0][0]);
  /** Of the target in the input, at these values of the target. */
  function slopesAt(values: ArrayLike<number>): Float64Array {
    const [below, above] = [-step, step].map(
      (by) => taught(inverse.outcome, [Float64Array.from(values, (value) => value + by)]).targets[0],
    );
    return Float64Array.from(above, (value, at) => (2 * step) / (value - below[at]));
  }
  function forwards(held?: HeldOut): HeldOut | undefined {
    if (!held) return undefined;
    const [x, y] = [examples.inputs[0], examples.targets[0]].map((values) => pick(values, held.rows));
    const [errors, slopes] = [addScaled(decodeOutputs(inverse.outcome.encoding, held.outputs), -1, x), slopesAt(y)];
    const predictions = y.map(
      (value, at) => value - slopes[at] * errors[at] - Math.sign(slopes[at] * errors[at]) * joining,
    );
    return { ...held, outputs: encode(encoding, { rows: x.length, inputs: [x], targets: [predictions] }).y };
  }
  const { stop, split, heldOut, known } = inverse.outcome;
  const notes = ['The input is a smoother function of the target, so that was fitted and then inverted.'];
  return {
    outcome: {
      encoding,
      members: [members[closest]],
      stop,
      split,
      notes,
      heldOut: forwards(heldOut),
      known: forwards(known),
    },
    estimate(points, isShare) {
      const [own, slopes, units] = [
        inverse.estimate(swapped(points)),
        slopesAt(points.targets[0]),
        unitsOf(points, isShare),
      ];
      return (
        own && {
          ...own,
          errorBounds: own.errorBounds.map((bound, at) => (Math.abs(bound * slopes[at]) + joining) / units[at]),
        }
      );
    },
  };
}

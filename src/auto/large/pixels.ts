import { sum } from '../../core/arrays.ts';
import { scattered } from '../../core/scattered.ts';
import type { Prepared } from '../../data/prepare.ts';

const SAMPLES = 20_000;
/** A value that fills this share of the pixels is the background. */
const BACKGROUND_SHARE = 0.4;
/** The root mean square of the pixels for which the rates were chosen. */
const SPREAD = 1 / 3;

/**
 * Makes one recipe suit light and dark, faint and strong images. A background of any shade becomes 0, which training
 * skips; images without one are centred.
 */
export function levelPixels(prepared: Prepared): Prepared {
  const { encoding, examples } = prepared;
  const values = Float64Array.from({ length: SAMPLES }, (_, i) => {
    const row = Math.floor((i * examples.rows) / SAMPLES);
    return examples.inputs[scattered(i, examples.inputs.length)][row];
  })
    .filter(Number.isFinite)
    .sort();
  const span = Math.floor(BACKGROUND_SHARE * values.length);
  const centre = values.find((value, i) => value === values[i + span]) ?? sum(values) / values.length;
  const scale = Math.sqrt(sum(values.map((value) => (value - centre) ** 2)) / values.length) / SPREAD;
  if (!(scale > 0 && scale < Infinity)) return prepared;
  const inputs = encoding.inputs.map((input) => ({ ...input, centre, scale }));
  return { ...prepared, encoding: { ...encoding, inputs } };
}

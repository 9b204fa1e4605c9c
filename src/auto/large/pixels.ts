import { sum } from '../../core/arrays.ts';
import { scattered } from '../../core/scattered.ts';
import type { Prepared } from '../../data/prepare.ts';
import { BACKGROUND_SAMPLES, backgroundIn } from '../../engine/f32/engine.ts';

/** The root mean square that pixels are scaled to: the spread of numbers that fill 0 to 1 evenly. */
export const PIXEL_SIZE = Math.sqrt(1 / 12);

/**
 * Makes one recipe suit light and dark, faint and strong images. A background of any shade becomes 0, which training
 * skips; images without one are centred.
 */
export function scalePixels(prepared: Prepared): Prepared {
  const { encoding, examples } = prepared;
  const values = Float64Array.from({ length: BACKGROUND_SAMPLES }, (_, i) => {
    const row = Math.floor((i * examples.rows) / BACKGROUND_SAMPLES);
    return examples.inputs[scattered(i, examples.inputs.length)][row];
  }).filter(Number.isFinite);
  const centre = backgroundIn(values) ?? sum(values) / values.length;
  const scale = Math.sqrt(sum(values.map((value) => (value - centre) ** 2)) / values.length) / PIXEL_SIZE;
  if (!(scale > 0 && scale < Infinity)) return prepared;
  const inputs = encoding.inputs.map((input) => ({ ...input, centre, scale }));
  return { ...prepared, encoding: { ...encoding, inputs } };
}

import { Random } from '../../src/core/random.ts';
import { times } from './cli.ts';

/** 8 by 8 pixels of noise, with a line across, down or on the diagonal. */
export function lines(count, seed = 0) {
  const random = new Random(seed);
  const y = times(count, (i) => i % 3);
  const x = y.map((kind) => {
    const at = random.below(8);
    const isOn = (row, column) => [row, column, (row + 8 - column) % 8][kind] === at;
    return times(64, (i) => (isOn(i >> 3, i % 8) ? 200 : 0) + random.below(40));
  });
  return { x, y };
}

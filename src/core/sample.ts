import { indices } from './arrays.ts';
import { Random } from './random.ts';

/** Up to `most` of the positions below `count`, in random order, and the same ones every time. */
export function sampleOf(count: number, most: number): Int32Array {
  const [all, random] = [indices(count), new Random(0)];
  for (let i = 0; i < Math.min(count, most); i++) {
    const other = i + random.below(count - i);
    [all[i], all[other]] = [all[other], all[i]];
  }
  return all.slice(0, most);
}

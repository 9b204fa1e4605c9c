import { float } from './formulas.ts';
import { perItem } from './kernel.ts';
import type { Stage, Tensor } from './stage.ts';

/** MurmurHash3's finaliser. */
const SCRAMBLE = `fn scramble(bits: u32) -> u32 {
  let once = (bits ^ (bits >> 16)) * 0x85ebca6bu;
  let twice = (once ^ (once >> 13)) * 0xc2b2ae35u;
  return twice ^ (twice >> 16);
}`;

/** Scales a tensor in place. What it drops depends on the seed, the row's place in the pass and `salt` alone. */
export function dropoutStage(tensor: Tensor, width: number, rate: number, salt: number): Stage {
  const drop = `let row = scramble(scramble(block.seed + ${Math.imul(salt, 0x9e3779b9) >>> 0}u) + block.position + i / ${width});
    let kept = scramble(row + i % ${width} * 0x9e3779b9u) >= ${Math.floor(rate * 2 ** 32)}u;
    let factor = select(0.0, ${float(1 / (1 - rate))}, kept);
    values[i] *= factor;
    ${tensor.deltas ? 'deltas[i] *= factor;' : ''}`;
  const forward = { writes: { ...tensor }, declarations: SCRAMBLE, ...perItem(width, drop) };
  return { output: tensor, forward, onlyInTraining: true, backward: [] };
}

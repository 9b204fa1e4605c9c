/** The rule's step, for all weights at once. */
import type { UpdateRule } from '../../optimize/updates/rule.ts';
import { computing } from './formulas.ts';
import { GROUP_SUM, type Kernel, THREADS } from './kernel.ts';
import type { Site } from './stage.ts';

/** The gradient's squared length is first summed in so many parts. */
const PARTS = 64;

/** `free` is 1 for each weight that may move. `state` has an array for each name in the rule's state. */
export function updateKernels(
  site: Site,
  rule: UpdateRule,
  size: number,
  free: GPUBuffer,
  state: readonly GPUBuffer[],
) {
  const { gpu, gradients, weights, sums } = site;
  const squares = gpu.array(PARTS, 'sums');
  const layers = [...sums].map(
    ([offset, { at, length, slices }]) => `if (i < ${offset + length}) {
      for (var slice = 0u; slice < ${slices}; slice++) { sum += gradients[${at - offset} + slice * ${length} + i]; }
      return sum;
    }`,
  );
  const declarations = `fn gradientOf(i: u32) -> f32 { var sum = 0.0; ${layers.join('\n')} return sum; }`;
  const measure: Kernel = {
    reads: { gradients, free },
    writes: { squares },
    declarations: declarations + GROUP_SUM,
    groups: () => PARTS,
    body: `if (group >= ${PARTS}) { return; }
      var sum = 0.0;
      for (var i = group * ${THREADS} + thread; i < ${size}; i += ${PARTS * THREADS}) {
        if (free[i] != 0) { let gradient = gradientOf(i); sum += gradient * gradient; }
      }
      sum = groupSum(thread, sum);
      if (thread == 0) { squares[group] = sum; }`,
  };

  const planes = ['weights', ...state.map((_, i) => `state${i}`)];
  const variables = {
    ...Object.fromEntries(['weight', ...Object.keys(rule.state)].map((name, i) => [name, `${planes[i]}[i]`])),
    gradient: 'gradientOf(i) * scale',
    rate: 'block.rate',
  };
  const store = (values: string[]) => values.map((value, i) => `${planes[i]}[i] = ${value};`).join('\n');
  const stepping = (scale: string): Kernel => ({
    reads: { gradients, free, squares },
    writes: Object.fromEntries([weights, ...state].map((buffer, i) => [planes[i], buffer])),
    declarations,
    groups: () => Math.ceil(size / THREADS),
    body: `let i = group * ${THREADS} + thread;
      if (i >= ${size} || free[i] == 0) { return; }
      ${scale}
      ${computing([rule.weight, ...Object.values(rule.state)], variables, store)}`,
  });
  const toUnitLength = `var squared = 0.0;
    for (var part = 0u; part < ${PARTS}; part++) { squared += squares[part]; }
    let scale = select(inverseSqrt(squared), 0.0, squared == 0);`;
  return { plain: [stepping('let scale = 1 / f32(block.batchRows);')], normalised: [measure, stepping(toUnitLength)] };
}

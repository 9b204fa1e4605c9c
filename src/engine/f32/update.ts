/** What can be done with a gradient. */
import { hold, type Int, type Value } from '../../wasm/code.ts';
import { emitter } from '../../wasm/formulas.ts';
import { VECTOR_BYTES, f32 as v } from '../../wasm/lanes.ts';
import { type Design, type GradientUse, PLANES, type Share, type Weights } from './stage.ts';

/** Added to every gradient, so that the state of an idle weight never decays into subnormal numbers, which are slow. */
export const GRADIENT_FLOOR = 1e-15;

/** Access to the planes of the weights at an address. What is stored outside the mask is 0. */
export function planesAt({ planeBytes, hasHoles }: Weights, masked: boolean, at: Int) {
  const address = hold(at);
  const load = (plane: number, vector: number) => v.load(address, plane * planeBytes + vector * VECTOR_BYTES);
  return {
    load,
    store: (plane: number, vector: number, value: Value) =>
      v.store(address, plane * planeBytes + vector * VECTOR_BYTES, value),
    mask: (vector: number, value: Value) => (masked || hasHoles ? v.and(value, load(PLANES.mask, vector)) : value),
  };
}

/** Applies the rule. */
export function updating(rule: Design['rule'], weights: Weights, masked: boolean, share: Share): GradientUse {
  const [rate, scale] = [hold(v.splat(share.rate)), hold(v.splat(share.scale))];
  const names = Object.keys(rule.state);
  return (at, gradients) => {
    const { load, store, mask } = planesAt(weights, masked, at);
    function next(vector: number): Value[] {
      const weight = load(PLANES.weight, vector);
      const state = names.map((_, i): Value => hold(load(PLANES.state + i, vector)));
      // A masked weight of 0 with a gradient and a state of 0 stays so under any rule.
      const gradient = mask(vector, v.mulAdd(gradients[vector], scale, v.constant(GRADIENT_FLOOR)));
      const emit = emitter(v, {
        ...Object.fromEntries(names.map((name, i) => [name, state[i]])),
        weight,
        gradient,
        rate,
      });
      return [rule.weight, ...Object.values(rule.state)].map(emit);
    }
    // Two vectors at a time fit the registers, and the runtime may join them into one wide one.
    for (let first = 0; first < gradients.length; first += 2) {
      const pair = gradients.slice(first, first + 2).map((_, i) => next(first + i));
      for (const [index, plane] of [PLANES.weight, ...names.map((_, i) => PLANES.state + i)].entries())
        for (const [i, results] of pair.entries()) store(plane, first + i, results[index]);
    }
  };
}

/** Adds to the stored gradient, after multiplying that by `keep`. */
export function accumulating(weights: Weights, masked: boolean, share: Share): GradientUse {
  const keep = hold(v.splat(share.keep));
  return (at, gradients) => {
    const { load, store, mask } = planesAt(weights, masked, at);
    for (const [vector, gradient] of gradients.entries()) {
      // A plain product would keep the NaN of a pass that diverged.
      const old = v.and(load(PLANES.gradient, vector), v.greater(keep, v.constant(0)));
      store(PLANES.gradient, vector, v.mulAdd(old, keep, mask(vector, gradient)));
    }
  };
}

/** Adds the squares to the vector at `total`. */
export function squaring(weights: Weights, masked: boolean, total: number, emit: (use: GradientUse) => void): void {
  const sum = hold(v.load(total));
  emit((at, gradients) => {
    const { mask } = planesAt(weights, masked, at);
    const squares = gradients.map((gradient, vector) => mask(vector, v.mul(gradient, gradient)));
    sum.set(
      v.add(
        sum,
        squares.reduce((a, b) => v.add(a, b)),
      ),
    );
  });
  v.store(total, 0, sum);
}

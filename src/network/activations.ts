import { add, div, type Formula, max, mul, square, sub, tanh } from '../core/formula.ts';

// Through tanh, which cannot overflow.
const sigmoid = (x: Formula) => add(0.5, mul(0.5, tanh(mul(0.5, x))));

/** Slopes, kernels, shaders and exported code all derive from these lines. */
const offered = {
  tanh: (x: Formula) => tanh(x),
  /** Gui 3.2.1: it maps ±1 to ±1. */
  'scaled-tanh': (x: Formula) => mul(1.7159, tanh(mul(2 / 3, x))),
  sigmoid,
  relu: (x: Formula) => max(x, 0),
  silu: (x: Formula) => mul(x, sigmoid(x)),
  linear: (x: Formula) => x,
} satisfies Record<string, (x: Formula) => Formula>;

/** For code that is compiled for small chips: one needs no maths library, and the other no division either. */
const forChips = {
  cauchy: (x: Formula) => div(1, add(1, square(x))),
  triweight(x: Formula) {
    const inside = max(sub(1, mul(1 / 4, square(x))), 0);
    return mul(inside, square(inside));
  },
};

export const activations = { ...offered, ...forChips };
export type ActivationName = keyof typeof activations;
/** Those that a model may have. */
export const activationNames = Object.keys(offered) as (keyof typeof offered)[];

/** Derivatives of a member's outputs for one row, by backpropagation through any kind of layer. */
import { derivative } from '../../core/derivative.ts';
import { functionOf, variable } from '../../core/formula.ts';
import { activations } from '../../network/activations.ts';
import { profiles } from '../../network/profiles.ts';
import type { KernelStage, ProductStage, Stage, WindowStage } from '../../network/stages.ts';

/** What one row left in a stage. `deltas` are the derivatives of the output with respect to its values. */
interface Trace {
  readonly values: Float64Array;
  readonly deltas: Float64Array;
}

interface Recorded extends Trace {
  readonly before: Trace;
  forward(): void;
  /** Sets the deltas of the stage before. */
  backward(): void;
}

const withSlope = (shape: (typeof activations)['tanh']) => {
  const value = shape(variable('x'));
  return [value, derivative(value, 'x')].map((formula) => functionOf(formula, 'x'));
};

function recordedKernel({ profile, inputs, size }: KernelStage, before: Trace): Recorded {
  const [values, deltas] = [new Float64Array(size), new Float64Array(size)];
  const [fall, slope] = withSlope(profiles[profile]);
  const logSlopes = inputs.map(() => new Float64Array(size));
  return {
    values,
    deltas,
    before,
    forward() {
      values.fill(1);
      inputs.forEach(({ at, steepness, share, centres }, i) => {
        for (let unit = 0; unit < size; unit++) {
          const distance = (before.values[at] - centres[unit]) * steepness;
          const factor = 1 + share * (fall(distance) - 1);
          values[unit] *= factor;
          logSlopes[i][unit] = factor && (share * steepness * slope(distance)) / factor;
        }
      });
    },
    backward() {
      before.deltas.fill(0);
      for (const [i, { at }] of inputs.entries())
        for (let unit = 0; unit < size; unit++) before.deltas[at] += deltas[unit] * values[unit] * logSlopes[i][unit];
    },
  };
}

function recordedProducts({ terms, size }: ProductStage, before: Trace): Recorded {
  const [values, deltas] = [new Float64Array(size), new Float64Array(size)];
  const productOf = (factors: readonly number[], without = -1) =>
    factors.reduce((product, at, place) => (place === without ? product : product * before.values[at]), 1);
  return {
    values,
    deltas,
    before,
    forward: () => values.set(terms.map((factors) => productOf(factors))),
    backward() {
      before.deltas.fill(0);
      for (const [unit, factors] of terms.entries())
        for (const [place, at] of factors.entries()) before.deltas[at] += deltas[unit] * productOf(factors, place);
    },
  };
}

/** After `backward`, its deltas are with respect to the sums. */
class RecordedWindows implements Recorded {
  readonly values: Float64Array;
  readonly deltas: Float64Array;
  private readonly slopes: Float64Array;
  /** For a maximum, which input it took. */
  private readonly taken: Int32Array;
  private readonly activate;
  private readonly slope;

  constructor(
    readonly stage: WindowStage,
    readonly before: Trace,
  ) {
    [this.values, this.deltas, this.slopes] = [0, 1, 2].map(() => new Float64Array(stage.size));
    this.taken = new Int32Array(stage.size);
    [this.activate, this.slope] = withSlope(activations[stage.activation]);
  }

  forward(): void {
    const { from, to, window, units, kind } = this.stage;
    const inputs = this.before.values;
    for (let pixel = 0; pixel < from.length; pixel++)
      for (let unit = 0; unit < units.length; unit++) {
        const { weights, bias, channel } = units[unit];
        const corner = from[pixel] + channel;
        const at = to[pixel] + unit;
        let total = bias;
        if (kind === 'sum') for (let i = 0; i < window.length; i++) total += weights[i] * inputs[corner + window[i]];
        else {
          this.taken[at] = corner + window.reduce((a, b) => (inputs[corner + b] > inputs[corner + a] ? b : a));
          total = inputs[this.taken[at]];
        }
        this.values[at] = this.activate(total);
        this.slopes[at] = this.slope(total);
      }
  }

  backward(): void {
    const { from, to, window, units, kind } = this.stage;
    const earlier = this.before.deltas.fill(0);
    for (let pixel = 0; pixel < from.length; pixel++)
      for (let unit = 0; unit < units.length; unit++) {
        const { weights, channel } = units[unit];
        const corner = from[pixel] + channel;
        const at = to[pixel] + unit;
        this.deltas[at] *= this.slopes[at];
        const delta = this.deltas[at];
        if (kind === 'max') earlier[this.taken[at]] += delta;
        else if (delta !== 0) for (let i = 0; i < window.length; i++) earlier[corner + window[i]] += delta * weights[i];
      }
  }
}

function recorded(stage: Stage, before: Trace): Recorded {
  if (stage.kind === 'kernel') return recordedKernel(stage, before);
  return stage.kind === 'product' ? recordedProducts(stage, before) : new RecordedWindows(stage, before);
}

export class Tape {
  private readonly input: Trace;
  private readonly stages: Recorded[] = [];
  private readonly output: Trace;

  constructor(stages: readonly Stage[], size: number) {
    this.input = { values: new Float64Array(size), deltas: new Float64Array(size) };
    for (const stage of stages) this.stages.push(recorded(stage, this.stages.at(-1) ?? this.input));
    this.output = this.stages.at(-1) ?? this.input;
  }

  /** The outputs for one row of features. Like all arrays here, they last until the next call. */
  forward(features: ArrayLike<number>): Float64Array {
    this.input.values.set(features);
    for (const stage of this.stages) stage.forward();
    return this.output.values;
  }

  /** The derivative of one output with respect to the features. */
  backward(output: number): Float64Array {
    this.output.deltas.fill(0)[output] = 1;
    for (let index = this.stages.length - 1; index >= 0; index--) this.stages[index].backward();
    return this.input.deltas;
  }

  /** After `backward`, the derivative with respect to the weights of a dense network. */
  weightSlopes(slopes: Float64Array): Float64Array {
    let at = 0;
    for (const { deltas, before } of this.stages)
      for (let unit = 0; unit < deltas.length; unit++) {
        for (let i = 0; i < before.values.length; i++) slopes[at++] = deltas[unit] * before.values[i];
        slopes[at++] = deltas[unit];
      }
    return slopes;
  }
}

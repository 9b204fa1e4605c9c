/** What a regression model knows about how sure it is of each row, before any calibration. All is in scaled units. */
import type { NumberTarget } from '../data/encoding.ts';
import type { RawColumns } from '../data/match.ts';
import { ColumnRunner } from '../engine/predict/columns.ts';
import { Tape } from '../engine/predict/tape.ts';
import { type Matrix, zeros } from '../linalg/matrix.ts';
import { lower, type Predictive } from '../model/lower.ts';
import { basisOf, type LinearUncertainty } from '../model/uncertainty.ts';
import { sizeOf } from '../network/network.ts';

/** Arrays hold one number for each row and target. */
export interface Linearisation {
  readonly outputs: Float64Array;
  /** The variance among the members. */
  readonly spread: Float64Array;
  /** What errors are in proportion to: 1, unless they are relative. */
  readonly units: Float64Array;
  /** The outputs' derivatives with respect to the weights, over `units`. In the last layer, targets share a row. */
  readonly basis: Matrix;
}

function unitOf({ min, max, centre, scale, transform }: NumberTarget, output: number): number {
  if (transform) return 1;
  const smallest = Math.max(min, -max, 1e-9 * scale);
  return scale > 0 ? Math.max(Math.abs(centre + scale * output), smallest) / scale : 1;
}

export class Lineariser {
  private readonly size: number;
  private readonly runner: ColumnRunner;
  private readonly tape?: Tape;
  private readonly kept: Int32Array;
  private readonly slopes: Float64Array;

  constructor(
    private readonly model: Predictive,
    private readonly targets: readonly NumberTarget[],
    private readonly kind: Pick<LinearUncertainty, 'basis' | 'relative'>,
  ) {
    const [first] = model.members;
    const lowered = lower(model);
    this.runner = new ColumnRunner(lowered);
    this.slopes = new Float64Array(kind.basis === 'all-weights' ? first.weights.length : 0);
    ({ kept: this.kept, size: this.size } = basisOf(first, kind.basis));
    if (kind.basis === 'all-weights') this.tape = new Tape(lowered.members[0], lowered.features.length);
  }

  read(columns: RawColumns, rows: number): Linearisation {
    const { targets, tape, size } = this;
    const width = targets.length;
    const basis = zeros(tape ? rows * width : rows, size);
    const spread = new Float64Array(rows * width);
    const outputs = this.runner.outputs(columns, rows, (first, count, means) => {
      for (let lane = 0; lane < count; lane++) {
        const row = first + lane;
        for (let j = 0; j < width; j++) spread[row * width + j] = this.spreadAbout(means[row * width + j], j, lane);
        if (tape) this.readAllWeights(tape, lane, basis.data, row * width * size);
        else this.readLastLayer(lane, basis.data, row * size);
      }
    });
    const units = outputs.map((output, at) => (this.kind.relative ? unitOf(targets[at % width], output) : 1));
    const sharing = tape ? 1 : width;
    for (let row = 0; this.kind.relative && row < basis.rows; row++) {
      let squares = 0;
      for (let j = 0; j < sharing; j++) squares += units[row * sharing + j] ** -2;
      for (let i = 0; i < size; i++) basis.data[row * size + i] *= Math.sqrt(squares / sharing);
    }
    return { outputs, spread, units, basis };
  }

  private spreadAbout(mean: number, target: number, lane: number): number {
    const { heap, members, size } = this.runner.block;
    let squares = 0;
    // Members that are mixed differ by design.
    if (this.model.members[0].mix) return 0;
    for (const { outputs } of members) squares += (heap[outputs + target * size + lane] - mean) ** 2;
    return squares / Math.max(members.length - 1, 1);
  }

  private readLastLayer(lane: number, into: Float64Array, at: number): void {
    const { heap, members, size } = this.runner.block;
    const { kept } = this;
    for (let i = 0; i < kept.length; i++) into[at + i] = heap[members[0].lastInputs + kept[i] * size + lane];
    into[at + kept.length] = 1;
  }

  private readAllWeights(tape: Tape, lane: number, into: Float64Array, at: number): void {
    const { heap, inputs, size } = this.runner.block;
    const { kept } = this;
    const features = new Array<number>(sizeOf(this.model.members[0].network.input));
    for (let i = 0; i < features.length; i++) features[i] = heap[inputs + i * size + lane];
    tape.forward(features);
    for (let j = 0; j < this.targets.length; j++) {
      tape.backward(j);
      const slopes = tape.weightSlopes(this.slopes);
      for (let i = 0; i < kept.length; i++) into[at + j * kept.length + i] = slopes[kept[i]];
    }
  }
}

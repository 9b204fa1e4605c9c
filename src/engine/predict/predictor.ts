import type { Dataset } from '../../data/dataset.ts';
import { type Member, sizeOf } from '../../network/network.ts';
import { type Stage, stagesOf } from '../../network/stages.ts';
import { MemoryPlan } from '../../wasm/memory.ts';
import { type PlannedStep, planMember } from './block.ts';
import { blockRows } from './kernels.ts';
import { Layout } from './layout.ts';

interface BlockOptions {
  /** Gives steps that fill the strips of inputs at an address. */
  readonly planInputs?: (layout: Layout, inputs: number) => PlannedStep[];
  /** A memory to take over. */
  readonly used?: WebAssembly.Memory;
}

/** Runs members on one block of rows. Value `i` of row `lane` in a set of strips `at` is `heap[at + i * size + lane]`. */
export class BlockRunner {
  /** The most rows in a block. */
  readonly size = blockRows();
  readonly heap: Float64Array;
  readonly inputs: number;
  /** For each member, the strips of its outputs, and those that its last layer reads. */
  readonly members: readonly { readonly outputs: number; readonly lastInputs: number }[];
  readonly width: number;
  private readonly steps;

  constructor(members: readonly (readonly Stage[])[], features: number, { planInputs, used }: BlockOptions) {
    const layout = new Layout(used);
    const inputs = layout.reserve(features * this.size);
    const first = planInputs?.(layout, inputs) ?? [];
    const planned = members.map((member) => planMember(layout, member, inputs));
    const memory = layout.build();
    this.steps = [...first, ...planned.flatMap(({ steps }) => steps)].map((bind) => bind(memory));
    this.heap = new Float64Array(memory.buffer);
    this.inputs = inputs / 8;
    this.members = planned.map(({ values }) => {
      const [outputs, lastInputs] = values.reverse();
      return { outputs: outputs / 8, lastInputs: lastInputs / 8 };
    });
    this.width = members[0].at(-1)?.size ?? features;
  }

  /** Writes the mean of the members' outputs for `count` rows into `means`, from row `first` on. */
  run(count: number, means: Float64Array, first: number): void {
    const { heap, steps, members, width, size } = this;
    for (let i = 0; i < steps.length; i++) steps[i](count * 8);
    for (let j = 0; j < width; j++)
      for (let lane = 0; lane < count; lane++) {
        let total = 0;
        for (let m = 0; m < members.length; m++) total += heap[members[m].outputs + j * size + lane];
        means[(first + lane) * width + j] = total / members.length;
      }
  }
}

let used: WebAssembly.Memory | undefined;

/** The mean of the members' outputs for rows of scaled inputs, in float64. */
export function meanOutputs(members: readonly Member[], x: ArrayLike<number>, rows: number): Float64Array {
  used ??= new MemoryPlan().takeOver();
  const features = sizeOf(members[0].network.input);
  const runner = new BlockRunner(members.map(stagesOf), features, { used });
  const { heap, size, inputs, width } = runner;
  const means = new Float64Array(rows * width);
  for (let first = 0; first < rows; first += size) {
    const count = Math.min(size, rows - first);
    for (let lane = 0; lane < count; lane++)
      for (let i = 0; i < features; i++) heap[inputs + i * size + lane] = x[(first + lane) * features + i];
    runner.run(count, means, first);
  }
  return means;
}

export const outputsOf = (member: Member, { x, rows }: Pick<Dataset, 'x' | 'rows'>): Float64Array =>
  meanOutputs([member], x, rows);

/** The values of a member's basis layer, row by row. */
export function basisOutputs({ network, weights }: Member, data: Pick<Dataset, 'x' | 'rows'>): Float64Array {
  return outputsOf({ network: { ...network, layers: [] }, weights }, data);
}

import { decoderOf } from '../../data/decode.ts';
import type { RawColumns } from '../../data/match.ts';
import { type Lowered, lower, type Predictive } from '../../model/lower.ts';
import type { PlannedStep } from './block.ts';
import { featureProgram, planFeatures } from './features.ts';
import { blockRows } from './kernels.ts';
import type { Layout } from './layout.ts';
import { BlockRunner } from './predictor.ts';

/** Runs a model on one raw array for each input, block by block. */
export class ColumnRunner {
  readonly block: BlockRunner;
  private raw = 0;

  constructor({ inputs: columns, features, members }: Lowered) {
    const planInputs = (layout: Layout, inputs: number): PlannedStep[] => {
      const strip = blockRows() * 8;
      const raw = layout.reserve(columns, strip);
      this.raw = raw / 8;
      return planFeatures(layout, features, raw, inputs, strip).map(
        ({ pattern, at, end }) =>
          (memory) =>
            featureProgram(pattern)(memory).run.bind(null, at, end),
      );
    };
    this.block = new BlockRunner(members, features.length, { planInputs });
  }

  /** The mean of the members' outputs, row by row. `visit` sees each block while its values are in the heap. */
  outputs(
    columns: RawColumns,
    rows: number,
    visit?: (first: number, count: number, means: Float64Array) => void,
  ): Float64Array {
    const { block, raw } = this;
    const { heap, size } = block;
    const means = new Float64Array(rows * block.width);
    for (let first = 0; first < rows; first += size) {
      const count = Math.min(size, rows - first);
      for (let input = 0; input < columns.length; input++) {
        const values = columns[input];
        const at = raw + input * size;
        for (let lane = 0; lane < count; lane++) heap[at + lane] = values[first + lane];
      }
      block.run(count, means, first);
      visit?.(first, count, means);
    }
    return means;
  }
}

/** Gives targets in raw units or class probabilities, row by row, from one raw array for each input. */
export type ColumnPredictor = (columns: RawColumns, rows: number) => Float64Array;

export function predictColumns(model: Predictive): ColumnPredictor {
  const [runner, decode] = [new ColumnRunner(lower(model)), decoderOf(model.encoding)];
  return (columns, rows) => {
    const outputs = runner.outputs(columns, rows);
    return decode(outputs, outputs);
  };
}

/** Data on the device, and the kernels at both ends of a network. */
import type { Loss } from '../../criteria/loss.ts';
import type { Dataset } from '../../data/dataset.ts';
import { computing, LARGEST_FLOAT, reducing } from './formulas.ts';
import type { Gpu } from './gpu.ts';
import { GROUP_SUM, groupReduction, type Kernel, perItem, THREADS } from './kernel.ts';
import type { Tensor } from './stage.ts';

/** So many numbers are converted and sent at a time. */
const UPLOAD_LENGTH = 2 ** 20;

/** The rows of a pass that are being worked on. Each array has one slot to a row. */
export interface Window {
  readonly order: GPUBuffer;
  readonly rowWeights: GPUBuffer;
  readonly losses: GPUBuffer;
  readonly results: GPUBuffer;
}

/** Where a block's rows go. A row of `targets` is followed by its error scales. */
export type Entrance = Readonly<Record<'order' | 'inputs' | 'targets', GPUBuffer>>;

/** Puts a dataset on the device, in as many buffers as it takes. Each has a kernel that fetches the rows that it holds. */
export function upload(gpu: Gpu, data: Dataset, { order, ...writes }: Entrance) {
  const { inputs, outputs } = data;
  const width = inputs + 2 * outputs;
  const [perShard, perUpload] = [gpu.longest, UPLOAD_LENGTH].map((length) => Math.max(1, Math.floor(length / width)));
  function packed(first: number, count: number): Float32Array {
    const values = new Float32Array(count * width).fill(1);
    for (let i = 0, row = first; i < count; i++, row++) {
      values.set(data.x.subarray(row * inputs, (row + 1) * inputs), i * width);
      for (let j = 0, at = i * width + inputs; j < outputs; j++, at++) {
        values[at] = data.y[row * outputs + j];
        if (data.errorScales) values[at + outputs] = data.errorScales[row * outputs + j];
      }
    }
    return values;
  }
  // The range is data and not code, so that all shards share one pipeline.
  const fetching = perItem(
    width,
    `let row = i / ${width};
    let column = i % ${width};
    let own = order[block.slot + row] - range[0];
    if (own >= range[1]) { return; }
    let value = shard[own * ${width} + column];
    if (column < ${inputs}) { inputs[row * ${inputs} + column] = value; }
    else { targets[row * ${2 * outputs} + column - ${inputs}] = value; }`,
  );
  const buffers: GPUBuffer[] = [];
  const fetch: Kernel[] = [];
  for (let first = 0; first < data.rows; first += perShard) {
    const rows = Math.min(perShard, data.rows - first);
    const [shard, range] = [gpu.array(rows * width, "a row's values"), gpu.array(2, 'bounds')];
    gpu.write(range, Int32Array.of(first, rows));
    for (let done = 0; done < rows; done += perUpload)
      gpu.write(shard, packed(first + done, Math.min(perUpload, rows - done)), done * width);
    buffers.push(shard, range);
    fetch.push({ reads: { shard }, integers: { order, range }, writes, ...fetching });
  }
  const release = () => {
    for (const buffer of buffers) buffer.destroy();
  };
  return { fetch, release };
}

/** Both write the rows' losses. `score` also hands out their outputs, and `differentiate` starts the backward pass. */
export function lossKernels(loss: Loss, outputs: number, last: Required<Tensor>, targets: GPUBuffer, window: Window) {
  const { losses, results, rowWeights } = window;
  const variables = {
    output: `values[i * ${outputs} + j]`,
    target: `targets[i * ${2 * outputs} + j]`,
    errorScale: `targets[i * ${2 * outputs} + ${outputs} + j]`,
    smoothing: 'block.smoothing',
  };
  const { code, known } = reducing([loss.value, loss.gradient], outputs, variables);
  const thenEachOutput = (body: string) =>
    perItem(
      1,
      `let slot = block.slot + i;
      ${code}
      ${computing([loss.value], variables, ([value]) => `losses[slot] = ${value};`, known)}
      for (var j = 0u; j < ${outputs}; j++) { ${body} }`,
    );
  const reads = { values: last.values, targets, rowWeights };
  const toDelta = ([gradient]: string[]) => `deltas[i * ${outputs} + j] *= rowWeights[slot] * ${gradient};`;
  return {
    score: {
      reads,
      writes: { losses, results },
      ...thenEachOutput(`results[slot * ${outputs} + j] = ${variables.output};`),
    },
    differentiate: {
      reads,
      writes: { losses, deltas: last.deltas },
      ...thenEachOutput(computing([loss.gradient], variables, toDelta, known)),
    },
  };
}

/** Multiplies a batch's weights by exp(λq), measured from the row that counts most (Gui eq. 3.8), and keeps their sum. */
export function tiltKernel({ losses, rowWeights }: Window): Kernel {
  const eachRow = (body: string) =>
    `for (var i = block.batchSlot + thread; i < block.batchSlot + block.batchRows; i += ${THREADS}) { ${body} }`;
  return {
    reads: { losses },
    writes: { rowWeights },
    groups: () => 1,
    declarations: GROUP_SUM + groupReduction('groupMax', (a, b) => `max(${a}, ${b})`),
    body: `let side = sign(block.lambda);
      var extreme = f32(${-LARGEST_FLOAT});
      ${eachRow('extreme = max(extreme, side * losses[i]);')}
      extreme = groupMax(thread, extreme);
      var before = 0.0;
      var after = 0.0;
      ${eachRow(`before += rowWeights[i];
        let exponent = abs(block.lambda) * (side * losses[i] - extreme);
        rowWeights[i] *= select(exp(max(exponent, -80.0)), 0.0, exponent < block.cutoff);
        after += rowWeights[i];`)}
      let scale = groupSum(thread, before) / groupSum(thread, after);
      ${eachRow('rowWeights[i] *= scale;')}`,
  };
}

/** Turns a setup into buffers and lists of kernels. */
import { type Layer, multiplyAdds, type PlacedLayer, placeLayers, sizeOf, weightCount } from '../../network/network.ts';
import type { BatchSetup } from '../batch.ts';
import { convolutionStage } from './convolution.ts';
import { dropoutStage } from './dropout.ts';
import type { Gpu } from './gpu.ts';
import { averagePoolStage, maxPoolStage } from './pooling.ts';
import { type Entrance, lossKernels, tiltKernel, type Window } from './rows.ts';
import { planSums, rowsOf, type Site, type Stage, type Tensor } from './stage.ts';
import { updateKernels } from './update.ts';

/** Scoring takes so many rows at a time, however small the batch. */
const SCORING_ROWS = 1024;
/** A batch whose widest layer has more values than this is taken in blocks, whose gradients are added up. */
const LONGEST_TENSOR = 2 ** 24;
/** The next window is encoded while the device works on this one. Its work stays short of a driver's watchdog. */
const WINDOW = { steps: 64, multiplyAdds: 1e10 };

function stageOf(site: Site, placed: PlacedLayer, index: number, from: Tensor): Stage {
  const { layer } = placed;
  const as = <Kind extends Layer>(layer: Kind): PlacedLayer<Kind> => ({ ...placed, layer });
  if (layer.kind === 'dropout') return dropoutStage(from, sizeOf(placed.input), layer.rate, index + 1);
  if (layer.kind === 'max-pool') return maxPoolStage(site, as(layer), from);
  if (layer.kind === 'average-pool') return averagePoolStage(site, as(layer), from);
  return convolutionStage(site, as(layer), from);
}

export function layOut(gpu: Gpu, { network, data, loss, rule, batch }: BatchSetup) {
  const { inputs, outputs } = data;
  const [layers, size] = [placeLayers(network), weightCount(network)];
  const perWeight = () => gpu.array(size, 'the weights');
  const [weights, free, state] = [perWeight(), perWeight(), Object.keys(rule.state).map(perWeight)];

  const widest = Math.max(inputs, 2 * outputs, ...layers.map(({ output }) => sizeOf(output)));
  const fitting = Math.max(1, Math.floor(Math.min(gpu.longest, LONGEST_TENSOR) / widest));
  const capacity = Math.min(Math.max(batch, SCORING_ROWS), fitting);
  const trainingRows = Math.min(batch, capacity);
  const { sums, length } = planSums(layers, trainingRows, gpu.longest);
  const site: Site = { gpu, capacity, trainingRows, weights, gradients: gpu.array(length, 'the gradients'), sums };

  const mostRows = Math.min(
    WINDOW.multiplyAdds / multiplyAdds(network),
    Math.min(gpu.longest, LONGEST_TENSOR) / outputs,
  );
  const windowOf = (rows: number) => rows * Math.max(1, Math.min(WINDOW.steps, Math.floor(mostRows / rows)));
  const slots = { training: windowOf(batch), scoring: windowOf(capacity) };
  const perSlot = (width: number) => gpu.array(Math.max(slots.training, slots.scoring) * width, "a batch's rows");
  const window: Window = { order: perSlot(1), rowWeights: perSlot(1), losses: perSlot(1), results: perSlot(outputs) };
  const entrance: Entrance = { order: window.order, inputs: rowsOf(site, inputs), targets: rowsOf(site, 2 * outputs) };

  const stages: Stage[] = [];
  let last: Tensor = { values: entrance.inputs };
  for (const [index, placed] of layers.entries()) {
    stages.push(stageOf(site, placed, index, last));
    last = stages[index].output;
  }
  const ending = { values: last.values, deltas: last.deltas ?? rowsOf(site, outputs) };
  const { score, differentiate } = lossKernels(loss, outputs, ending, entrance.targets, window);
  return {
    planes: { size, weights, free, state },
    capacity,
    slots,
    window,
    entrance,
    predict: stages.flatMap(({ forward, onlyInTraining }) => (onlyInTraining ? [] : [forward])),
    forward: stages.map(({ forward }) => forward),
    score,
    tilt: tiltKernel(window),
    backward: [differentiate, ...stages.toReversed().flatMap(({ backward }) => backward)],
    update: updateKernels(site, rule, size, free, state),
  };
}
export type Layout = ReturnType<typeof layOut>;

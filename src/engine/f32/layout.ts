/** Turns a network into stages, and gives each its place in memory. */
import { roundUp } from '../../core/arrays.ts';
import { evaluator, variable } from '../../core/formula.ts';
import { type ActivationName, activations } from '../../network/activations.ts';
import { type Layer, type PlacedLayer, placeLayers, type Shape } from '../../network/network.ts';
import { MemoryPlan } from '../../wasm/memory.ts';
import { TILE_ROWS } from '../../wasm/tile.ts';
import { convolutionStage } from './convolution.ts';
import { denseStage, LISTS_PAY_FROM } from './dense.ts';
import { denseRowStage } from './dense-row.ts';
import { averagePoolStage, maxPoolStage } from './pooling.ts';
import type { Design, Site, Stage } from './stage.ts';
import { MOST_ITEMS } from './team.ts';
import { planTensor, type Tensor } from './tensor.ts';
import { dropoutStage, inputStage, lossStage, planWindow } from './window.ts';

/** A larger batch is taken in blocks of so many rows, whose gradients are added up. */
const MOST_ROWS = 256;
/** Scoring takes at least so many at a time, however small the batch. */
const FEWEST_ROWS = 32;

const samplesOf = (name: ActivationName) => {
  const apply = evaluator(activations[name](variable('x')), ['x']);
  return Array.from({ length: 81 }, (_, i) => apply([i / 4 - 10]));
};
/** Then the largest sum gives the largest value, so pooling can come first. */
const neverFalls = (name: ActivationName) => samplesOf(name).every((value, i, all) => i === 0 || value >= all[i - 1]);
const isOftenZero = (name: ActivationName) => samplesOf(name).filter((value) => value === 0).length > 1;

/** Whether the first layer can skip a background other than 0, and gains by it. */
function takesBackground({ network, batch, rule }: Design): boolean {
  const [first] = network.layers;
  return first.kind === 'dense' && (batch === 1 ? rule.momentum !== undefined : first.units >= LISTS_PAY_FROM);
}

export function layOut(design: Design) {
  const plan = new MemoryPlan();
  const capacity = roundUp(Math.min(Math.max(design.batch, FEWEST_ROWS), MOST_ROWS), TILE_ROWS);
  const grain = roundUp(capacity / MOST_ITEMS, TILE_ROWS);
  let scratchBytes = 0;
  const needScratch = (bytes: number) => {
    // Clearing may run over the end, and threads should not share a cache line.
    scratchBytes = Math.max(scratchBytes, roundUp(bytes + 128, 64));
  };
  const site: Site = { design, plan, capacity, grain, needScratch };
  const window = planWindow(site);
  const layers = placeLayers(design.network);

  /** The tensor that the layers from `next` on read. */
  function tensorFor(next: number, shape: Shape, sparse: boolean, learns: boolean): Tensor {
    const reader = layers.slice(next).find(({ layer }) => layer.kind !== 'dropout')?.layer;
    return planTensor(site, shape, reader?.kind === 'convolution' ? reader.padding : 0, { sparse, learns });
  }

  /** The stage that starts at a layer, and how many layers it takes in. */
  function stageAt(index: number, input: Tensor): [Stage, number] {
    const { layer, output: shape } = layers[index];
    const placed = <Kind extends Layer>(layer: Kind): PlacedLayer<Kind> => ({ ...layers[index], layer });
    if (layer.kind === 'dropout') return [dropoutStage(window, input, layer.rate, index + 1), 1];
    if (layer.kind === 'max-pool')
      return [maxPoolStage(site, layer.size, input, tensorFor(index + 1, shape, input.sparse, input.learns)), 1];
    const outputOf = (last: number) => tensorFor(last + 1, layers[last].output, isOftenZero(layer.activation), true);
    if (layer.kind === 'average-pool') return [averagePoolStage(site, placed(layer), input, outputOf(index)), 1];
    if (layer.kind === 'dense')
      return [(design.batch === 1 ? denseRowStage : denseStage)(site, placed(layer), input, outputOf(index)), 1];
    const next = layers.at(index + 1)?.layer;
    return next?.kind === 'max-pool' && neverFalls(layer.activation)
      ? [convolutionStage(site, placed(layer), next.size, input, outputOf(index + 1)), 2]
      : [convolutionStage(site, placed(layer), 1, input, outputOf(index)), 1];
  }

  const background = takesBackground(design) ? design.background : undefined;
  const inputs = tensorFor(0, design.network.input, design.background === 0 || background !== undefined, false);
  const stages = [inputStage(window, { ...inputs, background })];
  for (let index = 0; index < layers.length; ) {
    const [stage, taken] = stageAt(index, stages[stages.length - 1].output);
    stages.push(stage);
    index += taken;
  }
  stages.push(lossStage(site, window, stages[stages.length - 1].output));
  const weights = stages.flatMap((stage) => stage.weights ?? []);
  const [squares, controls] = [plan.reserve(2), plan.reserve(2)];
  return { design, stages, weights, window, capacity, grain, squares, controls, bytes: plan.bytes, scratchBytes };
}
export type Layout = ReturnType<typeof layOut>;

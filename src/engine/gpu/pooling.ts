import { type AveragePoolLayer, type MaxPoolLayer, type PlacedLayer, sizeOf } from '../../network/network.ts';
import { activating } from './formulas.ts';
import { perItem } from './kernel.ts';
import { gradientKernel, learningTensor, pixelsOf, rowsOf, type Site, type Stage, type Tensor } from './stage.ts';

/** Code that goes between an output and the inputs in its window. */
function windows({ layer: { size }, input, output }: PlacedLayer<AveragePoolLayer | MaxPoolLayer>) {
  const { channels } = input;
  return {
    /** `inputOf(i, w)` is the place of entry `w` of the window of output `i`. */
    declarations: `fn inputOf(i: u32, w: u32) -> u32 {
      let pixel = i / ${channels};
      let y = pixel / ${output.width} % ${output.height} * ${size} + w / ${size};
      let x = pixel % ${output.width} * ${size} + w % ${size};
      return ((pixel / ${pixelsOf(output)} * ${input.height} + y) * ${input.width} + x) * ${channels} + i % ${channels};
    }`,
    /** Multiplies the slope of each input `i` by `delta`, which may speak of its output `o` and its entry `w` there. */
    back: (delta: string) =>
      perItem(
        sizeOf(input),
        `let pixel = i / ${channels};
        let y = pixel / ${input.width} % ${input.height};
        let x = pixel % ${input.width};
        if (y >= ${output.height * size} || x >= ${output.width * size}) { earlier[i] = 0.0; return; }
        let line = pixel / ${pixelsOf(input)} * ${output.height} + y / ${size};
        let o = (line * ${output.width} + x / ${size}) * ${channels} + i % ${channels};
        let w = y % ${size} * ${size} + x % ${size};
        earlier[i] *= ${delta};`,
      ),
  };
}

export function maxPoolStage(site: Site, placed: PlacedLayer<MaxPoolLayer>, from: Tensor): Stage {
  const { declarations, back } = windows(placed);
  const own = learningTensor(site, placed.output);
  const winners = rowsOf(site, sizeOf(placed.output));
  const pool = `var best = inputs[inputOf(i, 0)];
    var winner = 0u;
    for (var w = 1u; w < ${placed.layer.size ** 2}; w++) {
      let value = inputs[inputOf(i, w)];
      if (value > best) { best = value; winner = w; }
    }
    values[i] = best;
    deltas[i] = 1.0;
    winners[i] = f32(winner);`;
  const [reads, writes] = [{ inputs: from.values }, { ...own, winners }];
  const forward = { reads, writes, declarations, ...perItem(sizeOf(placed.output), pool) };
  if (!from.deltas) return { output: { values: own.values }, forward, backward: [] };
  const route = back('select(0.0, deltas[o], winners[o] == f32(w))');
  return {
    output: own,
    forward,
    backward: [{ reads: { deltas: own.deltas, winners }, writes: { earlier: from.deltas }, ...route }],
  };
}

export function averagePoolStage(site: Site, placed: PlacedLayer<AveragePoolLayer>, from: Tensor): Stage {
  const { layer, output, offset, units } = placed;
  const { declarations, back } = windows(placed);
  const { weights } = site;
  const own = learningTensor(site, output);
  const means = rowsOf(site, sizeOf(output));
  const area = layer.size ** 2;
  const weightAt = `${offset} + i % ${units} * 2`;
  const pool = `var sum = 0.0;
    for (var w = 0u; w < ${area}; w++) { sum += inputs[inputOf(i, w)]; }
    let mean = sum / ${area};
    means[i] = mean;
    ${activating(layer.activation, `mean * weights[${weightAt}] + weights[${weightAt} + 1]`, 'i')}`;
  const term = `let at = k * ${units} + n / 2; return deltas[at] * select(means[at], 1.0, n % 2 == 1);`;
  const gradient = gradientKernel(
    site,
    placed,
    { means, deltas: own.deltas },
    { left: { entry: 'return 1.0;', alongDepth: true }, right: { entry: term, alongDepth: false } },
  );
  const spread = back(`deltas[o] * weights[${weightAt}] / ${area}`);
  return {
    output: own,
    forward: {
      reads: { inputs: from.values, weights },
      writes: { ...own, means },
      declarations,
      ...perItem(sizeOf(output), pool),
    },
    backward: from.deltas
      ? [gradient, { reads: { deltas: own.deltas, weights }, writes: { earlier: from.deltas }, ...spread }]
      : [gradient],
  };
}

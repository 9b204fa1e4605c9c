import { type ConvolutionLayer, type DenseLayer, flat, type PlacedLayer, type Shape } from '../../network/network.ts';
import { activating } from './formulas.ts';
import { product } from './product.ts';
import { gradientKernel, learningTensor, pixelsOf, type Site, type Stage, type Tensor } from './stage.ts';

/**
 * Returns entry `tap` of the patch of `array` that belongs to pixel `pixel` of an image of shape `over`.
 * A coordinate below 0 wraps round, so one comparison finds the padding on both sides.
 */
function patchEntry(array: string, of: Shape, over: Shape, size: number, padding: number, pixel: string, tap: string) {
  if (size === 1 && padding === 0) return `return ${array}[${pixel} * ${of.channels} + ${tap}];`;
  const shifted = (place: string) => `${place} ${padding < 0 ? '+' : '-'} ${Math.abs(padding)}`;
  return `let y = ${shifted(`${pixel} / ${over.width} % ${over.height} + ${tap} / ${size * of.channels}`)};
    let x = ${shifted(`${pixel} % ${over.width} + ${tap} / ${of.channels} % ${size}`)};
    if (y >= ${of.height} || x >= ${of.width}) { return 0.0; }
    let image = ${pixel} / ${pixelsOf(over)};
    return ${array}[((image * ${of.height} + y) * ${of.width} + x) * ${of.channels} + ${tap} % ${of.channels}];`;
}

/** A dense layer is a convolution of size 1 over one pixel. */
export function convolutionStage(site: Site, placed: PlacedLayer<DenseLayer | ConvolutionLayer>, from: Tensor): Stage {
  const { layer, output, offset, units, fanIn } = placed;
  const { size, padding } = layer.kind === 'dense' ? { size: 1, padding: 0 } : layer;
  const input = layer.kind === 'dense' ? flat(fanIn) : placed.input;
  const { weights, trainingRows } = site;
  const own = learningTensor(site, output);
  const weight = (unit: string, i: string | number) => `weights[${offset} + ${unit} * ${fanIn + 1} + ${i}]`;
  const patch = (pixel: string, tap: string) => patchEntry('inputs', input, output, size, padding, pixel, tap);

  const forward = product(
    {
      height: { perRow: pixelsOf(output) },
      width: units,
      depth: fanIn,
      left: { entry: patch('m', 'k'), alongDepth: true },
      right: { entry: `return ${weight('n', 'k')};`, alongDepth: true },
      store: activating(layer.activation, `sum + ${weight('n', fanIn)}`, `m * ${units} + n`),
    },
    trainingRows,
  );
  const gradient = gradientKernel(
    site,
    placed,
    { inputs: from.values, deltas: own.deltas },
    {
      left: { entry: `return deltas[k * ${units} + m];`, alongDepth: false },
      right: { entry: `if (n == ${fanIn}) { return 1.0; }\n${patch('k', 'n')}`, alongDepth: false },
    },
  );
  // Going back is a convolution of the deltas with the weights turned by half a turn.
  const turned = `(${size ** 2 - 1} - k / ${units}) * ${input.channels} + n`;
  const back = product(
    {
      height: { perRow: pixelsOf(input) },
      width: input.channels,
      depth: size ** 2 * units,
      left: { entry: patchEntry('deltas', output, input, size, size - 1 - padding, 'm', 'k'), alongDepth: true },
      right: { entry: `return ${weight(`k % ${units}`, turned)};`, alongDepth: false },
      store: `earlier[m * ${input.channels} + n] *= sum;`,
    },
    trainingRows,
  );
  return {
    output: own,
    forward: { reads: { inputs: from.values, weights }, writes: own, ...forward },
    backward: from.deltas
      ? [gradient, { reads: { deltas: own.deltas, weights }, writes: { earlier: from.deltas }, ...back }]
      : [gradient],
  };
}

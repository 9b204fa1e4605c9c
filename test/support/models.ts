// Hand-built models, and plain arithmetic to check their predictions against.
import { Random } from '../../src/core/random.ts';
import { denseNetwork, placeLayers, sizeOf, weightCount } from '../../src/network/network.ts';
import { times } from './cli.ts';
import { activate, normals } from './reference.ts';

export const numberInput = (name, changes = {}) => ({
  ...{ kind: 'number', name, min: -3, max: 3, centre: 0, scale: 1, fill: 0, indicator: false },
  ...changes,
});
export const regress = (...names) => ({
  task: 'regress',
  targets: names.map((name, j) => ({ name, min: 0, max: 20, centre: 10 + j, scale: 2 + j })),
});
export const classify = (...classes) => ({ task: 'classify', name: 'kind', classes, gain: 1.5 });

/** `kept` is the share of weights that are not zero. */
export function randomMember(network, seed = 0, kept = 1) {
  const random = new Random(seed);
  const weights = normals(random, weightCount(network), 0.4);
  return { network, weights: weights.map((weight) => (random.uniform() < kept ? weight : 0)) };
}

export function modelData(inputs, output, members) {
  const stop = { code: 'budget', message: 'the budget is spent.' };
  const provenance = { options: {}, kernels: 'none', rows: 1, stop, trainingErrors: { errorRate: 0 } };
  return { encoding: { inputs, output }, members, provenance };
}

/** A model whose inputs x1, x2, … reach the network unchanged. */
export const plainModel = (members, output = regress('y')) =>
  modelData(
    times(sizeOf(members[0].network.input), (i) => numberInput(`x${i + 1}`)),
    output,
    members,
  );

/** Two averaged networks on every kind of column. */
export const mixedModel = (output = regress('y', 'z')) =>
  modelData(
    [
      numberInput('load', { min: 0, max: 100, centre: 50, scale: 20, fill: 40, indicator: true }),
      { kind: 'category', name: 'metal', categories: ['brass', 'iron', 'tin'] },
      numberInput('size', { min: 1, max: 1000, centre: 30, scale: 200, fill: 9 }),
      numberInput('fixed', { min: 7, max: 7, centre: 7, scale: 0, fill: 7 }),
    ],
    output,
    [[5], [4, 3]].map((hidden, seed) =>
      randomMember(denseNetwork([6, ...hidden, (output.targets ?? output.classes).length]), seed),
    ),
  );

export const lenet5 = {
  input: { height: 28, width: 28, channels: 1 },
  layers: [
    { kind: 'convolution', maps: 6, size: 5, padding: 2, activation: 'scaled-tanh' },
    { kind: 'average-pool', size: 2, activation: 'scaled-tanh' },
    { kind: 'convolution', maps: 16, size: 5, padding: 0, activation: 'scaled-tanh' },
    { kind: 'average-pool', size: 2, activation: 'scaled-tanh' },
    { kind: 'convolution', maps: 120, size: 5, padding: 0, activation: 'scaled-tanh' },
    { kind: 'dense', units: 84, activation: 'scaled-tanh' },
    { kind: 'dense', units: 10, activation: 'linear' },
  ],
};

const falls = {
  gaussian: (d) => Math.exp((-d * d) / 2),
  matern: (d) => (1 + Math.sqrt(5) * d + (5 * d * d) / 3) * Math.exp(-Math.sqrt(5) * d),
  exponential: (d) => Math.exp(-d),
};

function plainBasis({ network: { basis }, weights }, x) {
  if (basis?.kind !== 'kernel') return basis?.terms.map((term) => term.reduce((all, i) => all * x[i], 1)) ?? x;
  return times(basis.units, (unit) =>
    x.reduce((all, value, i) => {
      const [steepness, share] = [weights[i], weights[x.length + i]];
      const distance = Math.abs(steepness * (value - weights[2 * x.length + i * basis.units + unit]));
      return all * (1 - share + share * falls[basis.profile](distance));
    }, 1),
  );
}

export const basisNetwork = (inputs, basis, outputs = 1) => ({ ...denseNetwork([inputs, outputs]), basis });

/** A blend of kernel units, a polynomial and a network, between transforms and within bounds. */
export function blendedModel(profile = 'gaussian') {
  const { encoding, provenance } = mixedModel();
  const [load, metal, size, fixed] = encoding.inputs;
  const [y, z] = encoding.output.targets;
  const inputs = [
    { ...load, transform: { origin: -20, unit: 50, power: 0.5 }, centre: 1, scale: 0.4 },
    metal,
    { ...size, transform: { origin: 0, unit: 30, power: 0 }, centre: 0, scale: 2 },
    fixed,
  ];
  const targets = [
    { ...y, transform: { origin: -1, unit: 5, power: -0.3 }, centre: 1, scale: 0.1, atLeast: 0 },
    { ...z, min: -20, max: -1, transform: { origin: 0, unit: -4, power: 0 }, centre: 0, scale: 0.5, atMost: -3 },
  ];
  const members = [
    { ...randomMember(basisNetwork(6, { kind: 'kernel', units: 11, profile }), 1), mix: [[1.5], [0.2]] },
    { ...randomMember(basisNetwork(6, { kind: 'polynomial', terms: [[0], [0, 5], [5, 5, 2]] }), 2), mix: [[0], [2]] },
    randomMember(denseNetwork([6, 4, 2]), 3),
  ];
  return { encoding: { inputs, output: { task: 'regress', targets } }, members, provenance };
}

export function plainForward(member, x) {
  const outputs = plainLayers(member, plainBasis(member, Array.from(x)));
  return member.mix?.map((counts) => counts.reduce((all, count, j) => all + count * outputs[j], 0)) ?? outputs;
}

function plainLayers({ network, weights }, x) {
  return placeLayers(network).reduce((values, { layer, input, output, offset, fanIn }) => {
    if (layer.kind === 'dropout') return values;
    const pixel = (row, column, channel) =>
      row < 0 || column < 0 || row >= input.height || column >= input.width
        ? 0
        : values[(row * input.width + column) * input.channels + channel];
    const square = (read) => times(layer.size ** 2, (i) => read(Math.floor(i / layer.size), i % layer.size)).flat();
    return times(sizeOf(output), (at) => {
      const [unit, place] = [at % output.channels, Math.floor(at / output.channels)];
      const [row, column] = [Math.floor(place / output.width), place % output.width];
      const weigh = (seen) =>
        activate[layer.activation](
          [...seen, 1].reduce((sum, value, i) => sum + value * weights[offset + unit * (fanIn + 1) + i], 0),
        );
      if (layer.kind === 'dense') return weigh(values);
      if (layer.kind === 'convolution')
        return weigh(
          square((i, j) => times(input.channels, (c) => pixel(row + i - layer.padding, column + j - layer.padding, c))),
        );
      const window = square((i, j) => pixel(row * layer.size + i, column * layer.size + j, unit));
      return layer.kind === 'max-pool' ? Math.max(...window) : weigh([window.reduce((a, b) => a + b) / window.length]);
    });
  }, x);
}

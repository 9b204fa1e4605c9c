// Random models with awkward names, and rows to try their exports on.

import { Model } from '../../src/api/model.ts';
import { Random } from '../../src/core/random.ts';
import { features, outputWidth } from '../../src/data/encoding.ts';
import { activationNames } from '../../src/network/activations.ts';
import { flat, placeLayers, weightCount } from '../../src/network/network.ts';
import { profileNames } from '../../src/network/profiles.ts';
import { times } from './cli.ts';
import { averagePool, convolution } from './layers.ts';
import { basisNetwork, blendedModel } from './models.ts';

export const AWKWARD = [
  'say "hi" it\'s',
  'end */ /* start',
  'two\nlines\r\tand a tab',
  'back\\slash\\',
  '温度 °C 😀',
  'trigraph??/',
  '%{ 100%d #',
  '"""\'\'\'',
  '`$& </script><!--',
  'left\u202eright\u2028next\u0085',
  '\u00011 digit',
  'coding: latin-1',
  '__proto__',
  ' ',
];

const choose = (random, list) => list[random.below(list.length)];
const namesFrom = (first, count) =>
  times(count, (i) => AWKWARD[(first + i) % AWKWARD.length] + (i < AWKWARD.length ? '' : i));

export const numberInput = (name, more = {}) => ({
  kind: 'number',
  name,
  min: -2,
  max: 2,
  centre: 0.25,
  scale: 1.5,
  fill: 0.5,
  indicator: false,
  ...more,
});

function randomInput(random, name) {
  const kind = choose(random, ['plain', 'plain', 'gaps', 'constant', 'category']);
  if (kind === 'category') return { kind, name, categories: namesFrom(random.below(9), choose(random, [1, 2, 3, 15])) };
  if (kind === 'constant') return numberInput(name, { scale: 0, indicator: random.uniform() < 0.5 });
  const [centre, scale] = [random.normal(), random.logUniform(1e-3, 1e3)];
  const [min, max] = [(centre - 2) * scale, (centre + 2) * scale];
  const range = { min, max, fill: centre * scale, indicator: kind === 'gaps' };
  return numberInput(name, { ...range, centre: centre * scale, scale });
}

function randomOutput(random, task, width) {
  const names = namesFrom(random.below(AWKWARD.length), width);
  if (task === 'classify') return { task, name: AWKWARD[1], classes: names, gain: choose(random, [1, 2.5]) };
  const targets = names.map((name) => {
    const scale = random.logUniform(1e-6, 1e6);
    const centre = 3 * scale * random.normal();
    return { name, centre, scale, min: centre - scale, max: centre + scale };
  });
  return { task, targets };
}

/** `kept` is the share of the weights that pruning leaves. */
function randomMember(random, network, kept) {
  const weights = new Float64Array(weightCount(network));
  for (const { layer, input, offset, units, fanIn } of placeLayers(network))
    for (let unit = 0; unit < units; unit++)
      for (let i = 0; i <= fanIn; i++) {
        const connected = i === fanIn || (layer.connections?.[unit].includes(i % input.channels) ?? true);
        const live = connected && (i === fanIn || random.uniform() < kept);
        if (live) weights[offset + unit * (fanIn + 1) + i] = random.normal() / Math.sqrt(fanIn * kept + 1);
      }
  return { network, weights };
}

export function modelOf(encoding, members, { options = {}, maxError = 0.02, code = 'converged' } = {}) {
  const { output } = encoding;
  const errors = output.targets?.map(() => ({ rmse: maxError / 2, mae: maxError / 3, maxError })) ?? {
    errorRate: 0.05,
  };
  const stop = { code, message: '' };
  const provenance = { options, kernels: '', rows: 100, stop, trainingErrors: errors, heldOutErrors: errors };
  return new Model({ encoding, members, provenance });
}

const dense = (units, activation) => ({ kind: 'dense', units, activation });

/** Seeds take the activations, depths and degrees of pruning in turn, so that a few cover them all. */
export function tableModel(seed, given = undefined) {
  const random = new Random(seed);
  const inputs = given ?? namesFrom(seed, 1 + random.below(8)).map((name) => randomInput(random, name));
  const output = randomOutput(
    random,
    seed % 3 === 1 ? 'classify' : 'regress',
    choose(random, [1, 2, 3, 14]) + Number(seed % 3 === 1),
  );
  const encoding = { inputs, output };
  const members = times(1 + (seed % 2) * 2, (member) => {
    const activation = (layer) => activationNames[(seed + layer) % activationNames.length];
    const hidden = times((seed + member) % 4, (layer) => dense(1 + random.below(9), activation(layer)));
    const dropout = random.uniform() < 0.3 ? [{ kind: 'dropout', rate: 0.5 }] : [];
    const layers = [...hidden, ...dropout, dense(outputWidth(encoding), choose(random, ['linear', 'linear', 'tanh']))];
    return randomMember(
      random,
      { input: flat(features(encoding).length), layers },
      [1, 0.8, 0.3, 1, 0][(seed + member) % 5],
    );
  });
  return modelOf(encoding, members);
}

/** Kernel units, a polynomial and a network, with transforms and bounds. */
export function blendModel(profile) {
  const { encoding, members } = blendedModel(profile);
  return modelOf(encoding, members);
}

/**
 * One kernel layer on inputs of mixed transforms, the first of them idle. With `cancelling`, its units come in pairs
 * of close centres, whose output weights are that large and opposite, as a fitted layer's are.
 */
export function kernelModel({ inputs = 30, units = 40, targets = 25, cancelling = 1, ...provenance } = {}) {
  const random = new Random(units);
  const transform = (i) => (i % 2 ? { origin: -3, unit: 2, power: i % 4 === 1 ? 0 : 0.5 } : undefined);
  const columns = times(inputs, (i) => numberInput(`x${i}`, { transform: transform(i), centre: 0.1 * (i % 5) }));
  const outputs = times(targets, (j) => ({
    name: `y${j}`,
    min: -2,
    max: 2,
    centre: 0.5,
    scale: 0.2,
    transform: transform(j),
  }));
  const pairs = (make, second) => times(units / 2, make).flatMap((value) => [value, second(value)]);
  const weights = [
    times(inputs, (i) => (i === 0 ? 0 : random.uniform(0.5, 1.5) / Math.sqrt(inputs))),
    times(inputs, () => random.uniform(0.5, 1)),
    times(inputs, () =>
      pairs(
        () => random.normal(),
        (centre) => centre + random.normal() / cancelling,
      ),
    ),
    times(2, () => [
      ...pairs(
        () => (cancelling * random.normal()) / Math.sqrt(units),
        (weight) => -weight,
      ),
      0.1,
    ]),
  ];
  const member = {
    network: basisNetwork(inputs, { kind: 'kernel', units, profile: 'gaussian' }, 2),
    weights: Float64Array.from(weights.flat(2)),
    mix: times(targets, () => [random.normal(), random.normal()]),
  };
  return modelOf({ inputs: columns, output: { task: 'regress', targets: outputs } }, [member], provenance);
}

function imageModel(seed, input, layers, kept = 1) {
  const random = new Random(seed);
  const pixel = (i) => numberInput(`p${i}`, { min: 0, max: 255, centre: 30 + (i % 7), scale: 80 });
  const inputs = times(input.height * input.width * input.channels, pixel);
  const output = randomOutput(random, seed % 2 ? 'regress' : 'classify', layers.at(-1).units);
  return modelOf({ inputs, output }, [randomMember(random, { input, layers }, kept)]);
}

export function randomImageModel(seed) {
  const random = new Random(seed);
  const between = (low, high) => low + random.below(high - low + 1);
  const activation = () => choose(random, activationNames);
  const pools = [{ kind: 'max-pool', size: between(2, 3) }, averagePool(2, activation())];
  const layers = [
    convolution(between(1, 3), between(1, 3), between(0, 2), activation()),
    pools[seed % 2],
    convolution(between(1, 3), between(1, 3), 1, activation()),
    { kind: 'dropout', rate: 0.2 },
    pools[1 - (seed % 2)],
    dense(3, 'linear'),
  ];
  const input = { height: between(9, 13), width: between(9, 13), channels: between(1, 3) };
  return imageModel(seed, input, layers, seed % 3 ? 1 : 0.5);
}

export const smallImageModel = () =>
  imageModel(1, { height: 4, width: 4, channels: 1 }, [
    convolution(3, 3, 1, 'relu'),
    { kind: 'max-pool', size: 2 },
    dense(2, 'linear'),
  ]);

/** The shape of LeNet-5, with a partly connected second convolution. */
export const lenetModel = () =>
  imageModel(0, { height: 28, width: 28, channels: 1 }, [
    convolution(6, 5, 2, 'scaled-tanh'),
    averagePool(2, 'scaled-tanh'),
    convolution(
      16,
      5,
      0,
      'scaled-tanh',
      times(16, (map) => times(3 + (map % 2), (i) => (map + i) % 6)),
    ),
    averagePool(2, 'scaled-tanh'),
    convolution(120, 5, 0, 'scaled-tanh'),
    dense(84, 'scaled-tanh'),
    dense(10, 'linear'),
  ]);

/** Raw rows within the trained ranges. In the first, every column that had gaps has one. */
export function rowsFor({ data }, count) {
  const random = new Random(count);
  const cell = ({ kind, categories, min, max }) =>
    kind === 'category' ? random.below(categories.length) : random.uniform(min, max);
  return times(count, (row) =>
    data.encoding.inputs.map((input) => (row === 0 && input.indicator ? Number.NaN : cell(input))),
  );
}

export const exactly = (model, rows) =>
  model.predictColumns(
    times(rows[0].length, (i) => Float64Array.from(rows, (row) => row[i])),
    rows.length,
  );

/** Every kind of column, layer and activation. */
export const tables = {
  ...Object.fromEntries(times(12, (seed) => [`random table model ${seed}`, tableModel(seed)])),
  ...Object.fromEntries(profileNames.map((profile) => [`a blend with ${profile} units`, blendModel(profile)])),
  'many inputs and targets of a kernel layer': kernelModel(),
  'a kernel layer on one input': kernelModel({ inputs: 2, units: 2, targets: 1 }),
  'no features': tableModel(3, [numberInput('a', { scale: 0 }), { kind: 'category', name: 'b', categories: ['only'] }]),
  'every awkward name': tableModel(2, [
    ...AWKWARD.map((name, i) => numberInput(name, { centre: i + 1, scale: i === 1 ? 0 : 9 })),
    { kind: 'category', name: 'kind', categories: AWKWARD },
  ]),
};
export const images = {
  ...Object.fromEntries(times(4, (seed) => [`random image model ${seed}`, randomImageModel(seed)])),
  'LeNet-5': lenetModel(),
};

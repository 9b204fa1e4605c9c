/** The ways of training that are tried on a table, each sized to the work that one member may take. */
import type { ActivationName } from '../../network/activations.ts';
import { denseNetwork, type Network, weightCount } from '../../network/network.ts';
import { epochWork, newtonWork, searchRows } from '../budget.ts';

import type { Study } from '../study.ts';
import { placeKnots } from './knots.ts';
import type { BatchFamily, Family, NewtonFamily } from './member.ts';

const NEWTON_STEPS = { fewest: 50, most: 150 };
const LINEAR_STEPS = 16;
const DEAREST_LINEAR = 2e10;
const SMALL_WIDTHS = [24, 20, 16, 12, 8, 6, 4, 3];
const WIDE_LAYERS = [
  [384, 384, 384],
  [256, 256, 256],
  [192, 192, 192],
  [128, 128, 128],
  [96, 96, 96],
  [96, 96],
  [64, 64],
  [48, 48],
  [32, 32],
];
/** Below this many rows, wide networks lose to small ones with a tuned decay. */
export const FEWEST_ROWS_FOR_BATCHES = 150;
const LARGE_TABLE_ROWS = 3000;
const MOST_KNOTS = 320;
/** Each thread holds the knots' values for every row, in float32. */
const MOST_KNOT_VALUES = 5e7;

/** Small tables get many small members. Large ones gain more from a few large ones. */
export function memberWork({ data, work, effort }: Study): number {
  const members = data.rows < FEWEST_ROWS_FOR_BATCHES ? 20 : data.rows < LARGE_TABLE_ROWS ? 28 : 11;
  return work / Math.sqrt(Math.max(effort, 0.5)) / members;
}

function newtonFamily(study: Study, name: string, network: Network, steps = NEWTON_STEPS): NewtonFamily | undefined {
  const mostRows = 3 * searchRows(network);
  const step = newtonWork(network, { ...study.data, rows: Math.min(study.data.rows, mostRows) });
  const work = Math.min(memberWork(study), steps.most * step);
  return work >= steps.fewest * step ? { name, solver: 'newton', network, work, mostRows } : undefined;
}

type Options = Partial<Pick<BatchFamily, 'knots' | 'dropout'>> & { share?: number };

/** Takes the first network on which the wanted number of epochs is affordable, or the last with fewer. */
function batchFamily(study: Study, name: string, networks: Network[], options: Options = {}): BatchFamily {
  const { share = 1, ...rest } = options;
  const { rows } = study.data;
  const wanted = share * Math.min(800, 300 * (1000 / rows) ** 0.4);
  const budget = memberWork(study);
  const network = networks.find((own) => wanted * epochWork(own, rows) <= budget) ?? networks[networks.length - 1];
  const epochs = Math.max(Math.min(wanted, budget / epochWork(network, rows)), Math.min(30, 1e5 / rows), 1);
  return { name, solver: 'batches', network, epochs, work: epochs * epochWork(network, rows), ...rest };
}

export function linearFamily(study: Study): Family {
  const [name, network] = ['linear', study.network([])];
  const steps = { fewest: LINEAR_STEPS / 2, most: LINEAR_STEPS };
  const exact = newtonFamily(study, name, network, steps);
  return exact && exact.work < DEAREST_LINEAR ? exact : batchFamily(study, name, [network], { share: 0.2 });
}

/** For one network on which second-order steps are too dear. */
export const familyOfShape = (study: Study, hidden: readonly number[]): Family =>
  batchFamily(study, 'mini-batches', [study.network(hidden, 'silu')]);

/** Goes on from a trained network. */
export function familyFrom(study: Study, network: Network, start: Float64Array): Family {
  const name = 'continued';
  const family = newtonFamily(study, name, network, { ...NEWTON_STEPS, fewest: 20 });
  return { ...(family ?? batchFamily(study, name, [network])), start };
}

export function freeFamilies(study: Study): Family[] {
  const { data, recipe } = study;
  const small = (name: string, hidden: (width: number) => number[], activation?: ActivationName) =>
    SMALL_WIDTHS.map((width) => study.network(hidden(width), activation))
      .filter((network, index) => weightCount(network) <= data.y.length || index === SMALL_WIDTHS.length - 1)
      .flatMap((network) => newtonFamily(study, name, network) ?? [])
      .slice(0, 1);
  const twoLayers = (width: number) => [Math.ceil(0.6 * width), Math.ceil(0.4 * width)];
  const smooth = [
    ...small('small, one layer', (width) => [width]),
    ...(recipe.activation ? [] : small('small, two layers of SiLU', twoLayers, 'silu')),
    ...small('small, two layers', twoLayers),
  ];
  if (smooth.length > 0 && data.rows < FEWEST_ROWS_FOR_BATCHES) return smooth;

  const wide = (inputs: number) =>
    WIDE_LAYERS.map((hidden) => denseNetwork([inputs, ...hidden, data.outputs], recipe.activation ?? 'relu'));
  const mostKnots = Math.min(MOST_KNOTS, MOST_KNOT_VALUES / data.rows);
  function stepped(name: string, wanted: number, options?: Options): Family[] {
    const steps = Math.min(wanted, Math.floor(mostKnots / data.inputs));
    if (steps < Math.max(3, wanted / 4)) return options ? [batchFamily(study, name, wide(data.inputs), options)] : [];
    const knots = placeKnots(data, steps);
    return [batchFamily(study, `${name}, ${steps} steps to an input`, wide(knots.length), { ...options, knots })];
  }
  const plain = batchFamily(study, 'wide', wide(data.inputs));
  if (data.rows < LARGE_TABLE_ROWS)
    return [
      ...smooth,
      plain,
      ...stepped('wide', 10),
      ...stepped('wide, dropout', 10, { dropout: [0.1, 0.3], share: 0.4 }),
    ];
  return [
    ...smooth.slice(-1),
    plain,
    ...stepped('wide', 16),
    ...(data.inputs * 48 <= mostKnots ? stepped('wide', 48) : []),
    ...stepped('wide, dropout', 8, { dropout: [0, 0.15] }),
  ];
}

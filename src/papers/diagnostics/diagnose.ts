import { indices, nonZero } from '../../core/arrays.ts';
import { Random } from '../../core/random.ts';
import type { Loss } from '../../criteria/loss.ts';
import { mean } from '../../criteria/mean.ts';
import { type Dataset, subset } from '../../data/dataset.ts';
import { DenseEngine } from '../../engine/f64/engine.ts';
import { NetworkObjective } from '../../engine/f64/objective.ts';
import { describeNetwork, type Member } from '../../network/network.ts';
import { jacobianRank, LARGEST_SPECTRUM, type Spectrum, spectrumOf } from './rank.ts';
import { type HiddenLayer, hiddenLayers } from './units.ts';

/** Shen's two theorems, measured for one network on some rows. */
export interface Diagnosis {
  readonly network: string;
  /** Non-zero weights and biases. Pruned ones are left out of both matrices. */
  readonly weights: number;
  /** T · nL: rows times outputs. */
  readonly residuals: number;
  /** How many of the rows the matrices are built from. If not all, their ranks are lower bounds. */
  readonly rowsUsed: number;
  readonly isSampled: boolean;
  /** The rank of P (eq. 7). */
  readonly rank: number;
  /** Theorem 1's condition, that the rank is T · nL. It is `unknown` if the rows that were used meet it. */
  readonly condition: 'holds' | 'fails' | 'cannot-hold' | 'unknown';
  /** Of eq. 8, for the mean loss. Absent for large networks. */
  readonly hessian?: Spectrum;
  readonly layers: readonly HiddenLayer[];
}

const MOST_ROWS = 5000;
/** The most entries of P that are held, or summed into its Gram matrix. */
const MOST_ENTRIES = 3e7;

/** The network must be dense. Each of many networks that are diagnosed `together` gets a smaller sample. */
export async function diagnose(
  { network, weights }: Member,
  data: Dataset,
  loss: Loss,
  together = 1,
): Promise<Diagnosis> {
  const live = nonZero(weights);
  const isSmall = live.length <= LARGEST_SPECTRUM;
  const affordable =
    Math.min(isSmall ? Infinity : LARGEST_SPECTRUM / Math.sqrt(together), MOST_ENTRIES / weights.length) / data.outputs;
  const order = new Random(0).shuffle(indices(data.rows));
  const engineOn = (most: number) => new DenseEngine(network, subset(data, order.subarray(0, Math.max(1, most))));
  const engine = engineOn(Math.floor(affordable));
  const { rank } = await jacobianRank(engine, weights, live);
  const residuals = data.rows * data.outputs;
  const isFull = rank === engine.data.rows * data.outputs;
  const condition =
    live.length < residuals ? 'cannot-hold' : rank === residuals ? 'holds' : isFull ? 'unknown' : 'fails';
  const curvature = isSmall ? new NetworkObjective(engine, mean(loss)).curvature(weights, live).whole() : undefined;
  return {
    network: describeNetwork(network),
    weights: live.length,
    residuals,
    rowsUsed: engine.data.rows,
    isSampled: engine.data.rows < data.rows,
    rank,
    condition,
    hessian: curvature && spectrumOf(curvature),
    layers: hiddenLayers(engineOn(MOST_ROWS), weights),
  };
}

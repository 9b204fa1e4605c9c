/** Principal components, as a linear layer that goes in front of a network. */
import { indices } from '../../core/arrays.ts';
import { Random } from '../../core/random.ts';
import { squared } from '../../criteria/losses/squared.ts';
import { type Dataset, subset } from '../../data/dataset.ts';
import { wasmEngine } from '../../engine/f32/engine.ts';
import { multiply, rowOf, transpose, transposeTimesVector } from '../../linalg/matrix.ts';
import { principalDirections } from '../../linalg/principal.ts';
import { dot, norm, scaled } from '../../linalg/vector.ts';
import { denseNetwork, type Member } from '../../network/network.ts';
import { momentumRule } from '../../optimize/updates/momentum.ts';

/** The directions are found from a sample of about this many numbers. */
const SAMPLE_SIZE = 6e6;

/**
 * The components share one scale, at which their mean variance is the square of `deviation`. `explained` is the share
 * of the variance that they keep.
 */
export function principalComponents(data: Dataset, count: number, deviation = 1): Member & { explained: number } {
  const { inputs } = data;
  const random = new Random(0);
  const rows = Math.min(data.rows, Math.max(4 * count, Math.ceil(SAMPLE_SIZE / inputs)));
  const { x } = subset(data, random.shuffle(indices(data.rows)).subarray(0, rows));
  const sample = { rows, columns: inputs, data: new Float64Array(x) };
  const mean = transposeTimesVector(sample, new Float64Array(rows).fill(1 / rows));
  for (let i = 0; i < x.length; i++) sample.data[i] -= mean[i % inputs];

  const directions = principalDirections(sample, count, random);
  const kept = norm(multiply(directions, transpose(sample)).data) ** 2;

  const weights = new Float64Array(count * (inputs + 1));
  for (let unit = 0; unit < count; unit++) {
    const direction = scaled(rowOf(directions, unit), kept > 0 ? deviation * Math.sqrt((rows * count) / kept) : 0);
    weights.set([...direction, -dot(direction, mean)], unit * (inputs + 1));
  }
  return { network: denseNetwork([inputs, count]), weights, explained: kept > 0 ? kept / norm(sample.data) ** 2 : 1 };
}

/** The same rows, with the outputs of `front` as their inputs. */
export async function project(front: Member, data: Dataset): Promise<Dataset> {
  const outputs = front.weights.length / (data.inputs + 1);
  const { rows, inputs, x } = data;
  const unlabelled = { rows, inputs, x, outputs, y: new Float64Array(rows * outputs) };
  const engine = await wasmEngine({
    network: front.network,
    data: unlabelled,
    loss: squared,
    rule: momentumRule(0),
    batch: 128,
  });
  await engine.setWeights(front.weights);
  return { ...data, inputs: outputs, x: new Float32Array((await engine.score()).outputs) };
}

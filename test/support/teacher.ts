import { indices } from '../../src/core/arrays.ts';
import { Random } from '../../src/core/random.ts';
import { denseNetwork, weightCount } from '../../src/network/network.ts';
import { forward, normals } from './reference.ts';

/** Rows from a random 3-5-1 network, with noise of deviation 0.1. */
export function teacherRows(seed, rows) {
  const [random, network] = [new Random(seed), denseNetwork([3, 5, 1])];
  const weights = normals(random, weightCount(network));
  const row = () => {
    const [a, b, c] = normals(random, 3);
    return { a, b, c, y: forward(network, weights, [a, b, c])[0] + 0.1 * random.normal() };
  };
  return { training: Array.from(indices(rows), row), test: Array.from(indices(3000), row) };
}

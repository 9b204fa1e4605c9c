// The float64 path on one thread, beside SciPy and OpenBLAS.
import { Monitor } from '../../src/core/monitor.ts';
import { losses } from '../../src/criteria/losses/index.ts';
import { mean } from '../../src/criteria/mean.ts';
import { DenseEngine } from '../../src/engine/f64/engine.ts';
import { NetworkObjective } from '../../src/engine/f64/objective.ts';
import { matrixProgram } from '../../src/linalg/kernels.ts';
import { Padded } from '../../src/linalg/scratch.ts';
import { denseNetwork } from '../../src/network/network.ts';
import { minimise } from '../../src/optimize/driver.ts';
import { levenbergMarquardt } from '../../src/optimize/levenberg-marquardt.ts';
import { afterSteps } from '../../src/optimize/stop-rules.ts';
import { MemoryPlan } from '../../src/wasm/memory.ts';
import { problemFor } from '../../test/support/reference.ts';
import { secondsPerCall, table } from '../support/measure.ts';
import { python } from '../support/python.ts';

async function iteration(inputs, units, rows) {
  const { network, data, weights, random } = problemFor(denseNetwork([inputs, units, 1]), rows, 0);
  data.y = data.y.map((_, row) => Math.sin(3 * data.x[row * inputs]) + 0.1 * random.normal());
  const objective = new NetworkObjective(new DenseEngine(network, data), mean(losses.squared));
  const descend = () =>
    minimise({
      objective,
      optimizer: levenbergMarquardt(),
      start: weights,
      until: [afterSteps(30)],
      monitor: new Monitor(),
    });
  return (await secondsPerCall(descend)) / (await descend()).steps;
}

/** The whole of J lies in memory, block after block, as it does for OpenBLAS. */
function gram(rows, columns, block = 100) {
  const plan = new MemoryPlan();
  const [j, result] = [plan.reserve(rows * columns), new Padded(plan, columns, columns)];
  const memory = plan.allocate();
  const entries = new Float64Array(memory.buffer, j, rows * columns);
  entries.set(entries.map((_, at) => Math.sin(at)));
  const kernels = matrixProgram()(memory);
  return secondsPerCall(() => {
    for (let row = 0; row < rows; row += block)
      kernels.gram(result.at, result.step, j + row * columns * 8, block * 8, columns, block);
  });
}

export default async function () {
  const row = table('Case', 'tightfit, ms', 'Peer, ms', 'Our rate / its rate');
  const compare = (name, ours, { seconds, version }) =>
    row(name.replace('#', version), 1000 * ours, 1000 * seconds, seconds / ours);
  for (const size of [
    [1, 16, 2000],
    [8, 20, 1000],
  ]) {
    const name = `Iteration of ${size[0]}-${size[1]}-1 × ${size[2]}, SciPy #`;
    compare(name, await iteration(...size), python('solver.py', ['lm', ...size])[0]);
  }
  compare('JᵀJ 4000 × 184, NumPy #', await gram(4000, 184), python('solver.py', ['gram', 4000, 184])[0]);
}

// Seconds per epoch through WebGPU, beside PyTorch with CUDA and our own CPU path on all cores.
import { execFileSync } from 'node:child_process';
import { indices } from '../../src/core/arrays.ts';
import { Monitor } from '../../src/core/monitor.ts';
import { Random } from '../../src/core/random.ts';
import { losses } from '../../src/criteria/losses/index.ts';
import { fanInWeights } from '../../src/network/initialise.ts';
import { lenet5 } from '../../src/network/lenet.ts';
import { denseNetwork } from '../../src/network/network.ts';
import { nodePlatform } from '../../src/node/platform.ts';
import { adamRule } from '../../src/optimize/updates/adam.ts';
import { Pool } from '../../src/runtime/pool.ts';
import { engineOpener } from '../../src/training/minibatch/device.ts';
import { shuffledOrder } from '../../src/training/minibatch/order.ts';
import { secondsPerCall, table } from '../support/measure.ts';
import { isChosen, withPeers } from '../support/settings.ts';

const [PIXELS, CLASSES] = [784, 10];
/** MNIST's size, in whole batches. */
const EPOCH = { rows: 469 * 128, batch: 128 };
/** A software adapter would take hours, and can only show that the suite runs. */
const TRIAL = { rows: 2, batch: 2 };
const MODELS = ['lenet5', [PIXELS, 500, 500, 1000, CLASSES]];

/** A fifth of the pixels is lit, as in MNIST. The CPU path gains from the zeros. */
function randomImages(rows) {
  const random = new Random(0);
  const x = Float32Array.from({ length: rows * PIXELS }, () => Math.max(0, random.uniform(-4, 1)));
  const y = new Float64Array(rows * CLASSES);
  for (let row = 0; row < rows; row++) y[row * CLASSES + (row % CLASSES)] = 1;
  return { rows, inputs: PIXELS, outputs: CLASSES, x, y };
}

/** Shuffling and reading the losses back are counted. Sending the data and compiling are not. */
async function epochSeconds(model, data, batch, device) {
  const image = { height: 28, width: 28, channels: 1 };
  const network = model === 'lenet5' ? lenet5(image, CLASSES, 'relu') : denseNetwork(model, 'relu');
  const monitor = new Monitor();
  const pool = new Pool(monitor, nodePlatform);
  const open = engineOpener({ device }, { monitor, pool });
  const engine = await open({ network, data, batch, loss: losses['cross-entropy'], rule: adamRule() });
  await engine.setWeights(fanInWeights(network, new Random(0)));
  const order = shuffledOrder(indices(data.rows), 0);
  let epochs = 0;
  const seconds = await secondsPerCall(async () => {
    const loss = await engine.train({ rows: order(data.rows * epochs++, data.rows), rate: () => 1e-4 });
    if (monitor.interruption || !Number.isFinite(loss)) throw new Error(`Training on the ${device} failed`);
  });
  engine.close();
  pool.close();
  return seconds;
}

function inPyTorch(task) {
  const command = ['-B', 'bench/peers/torch_cuda.py', JSON.stringify([task])];
  const env = { OMP_NUM_THREADS: '1', ...process.env };
  return JSON.parse(execFileSync(process.env.TIGHTFIT_CUDA_PYTHON ?? 'python3', command, { env, encoding: 'utf8' }));
}

export default async function () {
  const adapter = await nodePlatform.gpuAdapter().catch((error) => console.log(`Not measured. ${error.message}`));
  if (!adapter) return;
  const { vendor, device, isFallbackAdapter } = adapter.info;
  console.log(
    `Adapter: ${vendor} ${device}${isFallbackAdapter ? ', which is software and says nothing of a GPU' : ''}`,
  );
  const { rows, batch } = isFallbackAdapter ? TRIAL : EPOCH;
  const data = randomImages(rows);
  const row = table(
    `Seconds for ${rows} rows, batch ${batch}`,
    'WebGPU',
    'PyTorch',
    'With CUDA graphs',
    'Our CPU path',
    'WebGPU / PyTorch (target 0.5)',
    'CPU / WebGPU (target 10)',
  );
  for (const model of MODELS) {
    const name = [model].flat().join('-');
    if (!isChosen(name)) continue;
    const [gpu, cpu] = [await epochSeconds(model, data, batch, 'gpu'), await epochSeconds(model, data, batch, 'cpu')];
    const torch = withPeers ? inPyTorch({ model, batch, rows }) : undefined;
    row(name, gpu, torch?.eager, torch?.graphed, cpu, torch && gpu / torch.eager, cpu / gpu);
  }
}

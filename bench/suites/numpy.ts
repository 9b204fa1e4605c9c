// The NumPy export on 100,000 rows, beside scikit-learn's MLP with the same layers, in one Python process on one thread.
import { exportModel } from '../../src/api/export.ts';
import { denseNetwork } from '../../src/network/network.ts';
import { times } from '../../test/support/cli.ts';
import { modelOf, numberInput } from '../../test/support/export-models.ts';
import { basisNetwork, randomMember } from '../../test/support/models.ts';
import { scratchFile, table } from '../support/measure.ts';
import { python } from '../support/python.ts';
import { isChosen, repeats } from '../support/settings.ts';

const ROWS = 100_000;
const CASES = [
  { sizes: [1, 10, 1], hidden: 'tanh' },
  { sizes: [8, 20, 1], hidden: 'tanh' },
  { sizes: [8, 20, 1], hidden: 'relu' },
  { sizes: [8, 100, 1], hidden: 'tanh' },
  { sizes: [20, 100, 100, 3], hidden: 'tanh' },
  { sizes: [100, 200, 10], hidden: 'relu' },
  { sizes: [8, 100, 1], hidden: 'kernel' },
  { sizes: [4, 3000, 1], hidden: 'kernel' },
] as const;

function modelFor({ sizes, hidden }: (typeof CASES)[number]) {
  const [inputs, units, outputs] = [sizes[0], sizes[1], sizes[sizes.length - 1]];
  const network =
    hidden === 'kernel'
      ? basisNetwork(inputs, { kind: 'kernel', units, profile: 'gaussian' }, outputs)
      : denseNetwork(sizes, hidden);
  const targets = times(outputs, (j) => ({ name: `y${j}`, min: 0, max: 20, centre: 10 + j, scale: 2 + j }));
  const columns = times(inputs, (i) => numberInput(`x${i}`, { centre: 0.1 * (i + 1), scale: 1.5 + 0.01 * i }));
  return modelOf({ inputs: columns, output: { task: 'regress', targets } }, [randomMember(network)]);
}

export default async function () {
  const row = table(
    'Network',
    'Export, ms',
    'Peak, MB',
    'MLP, ms',
    'Its peak, MB',
    'Our rate / its rate',
    'With its scalers',
  );
  for (const own of CASES) {
    const name = `${own.sizes.join('-')} ${own.hidden}`;
    if (!isChosen(name)) continue;
    const module = scratchFile('exported.py', (await exportModel(modelFor(own), { to: 'numpy' })).content);
    // scikit-learn has no kernel units, so those stand beside as many tanh units.
    const activation = own.hidden === 'kernel' ? 'tanh' : own.hidden;
    const [ours, bare, scaled] = python('numpy_export.py', [module, own.sizes.join(), activation, ROWS, repeats(7)]);
    const ratios = [bare, scaled].map(({ seconds }) => seconds / ours.seconds);
    row(name, 1000 * ours.seconds, ours.megabytes, 1000 * bare.seconds, bare.megabytes, ...ratios);
  }
}

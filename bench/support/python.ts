import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { peersFolder } from './settings.ts';

// Apart, because PyTorch brings MKL, with which NumPy is slower than with OpenBLAS on some processors.
const ENVIRONMENTS = {
  torch: ['pytorch-cpu', 'scikit-learn'],
  scipy: ['scikit-learn', 'scipy', 'pandas', 'catboost', 'smt', 'libblas=*=*openblas'],
};

/** Runs a script of bench/peers, and gives the JSON lines that it prints. Scripts named torch* get PyTorch. */
export function python(script: string, args: (string | number)[] = [], threads = 1) {
  const name = script.startsWith('torch') ? 'torch' : 'scipy';
  const folder = join(peersFolder, name);
  if (!existsSync(folder))
    execFileSync('micromamba', [
      'create',
      '-qy',
      '-p',
      folder,
      '-c',
      'conda-forge',
      'python=3.12',
      ...ENVIRONMENTS[name],
    ]);
  // A pinned OpenBLAS kernel would slow the peers down.
  const { OPENBLAS_CORETYPE, OPENBLAS_L2_SIZE, ...env } = process.env;
  for (const library of ['OMP', 'MKL', 'OPENBLAS']) env[`${library}_NUM_THREADS`] = String(threads);
  const command = ['-B', `bench/peers/${script}`, ...args.map(String)];
  const output = execFileSync(`${folder}/bin/python`, command, { env, encoding: 'utf8', maxBuffer: 2 ** 28 });
  return output
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
}

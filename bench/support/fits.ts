import { quantile } from '../../src/core/arrays.ts';
import { figure } from '../../src/core/words.ts';
import { csv } from '../../test/support/csv.ts';
import { scratchFile, timedCli } from './measure.ts';
import { python } from './python.ts';
import { withPeers } from './settings.ts';

export const PEERS = ['MLP', 'MLP, L-BFGS', 'least_squares', 'Boosted trees'];

export const sampleFile = (name: string, { x, y }) =>
  scratchFile(
    name,
    csv(
      [...x[0].map((_, i) => `x${i + 1}`), 'y'],
      x.map((row, at) => [...row, y[at]]),
    ),
  );

export const errorIn = ({ errorRate, rmse }) => errorRate ?? Object.values(rmse)[0];

/** A whole process of `fit`, scored on `test`. */
export function fitAndScore(train: string, test: string, ...options: (string | number)[]) {
  const model = scratchFile('model.json');
  const run = timedCli('fit', train, '--out', model, '--json', ...options);
  const errors = test === train ? run.json.training : timedCli('evaluate', model, test, '--json').json;
  return { ...run, errors, error: errorIn(errors) };
}

/** Each peer's result, in the order of `PEERS`. `least_squares` restarts for `seconds`. */
export function peerFits(
  train: string,
  test: string,
  hidden: string,
  seconds: number,
  seed: number,
  only: string[] = [],
) {
  const results = withPeers ? python('regressors.py', [train, test, hidden, seconds, seed, ...only], 2) : [];
  return PEERS.map((name) => results.find(({ peer }) => peer === name));
}

export const meanOf = (values: number[]) => values.reduce((total, value) => total + value, 0) / values.length;
export const geometricMean = (values: number[]) => Math.exp(meanOf(values.map(Math.log)));
export const medianAndWorst = (values: number[]) =>
  values.some(Number.isNaN) ? undefined : [0.5, 1].map((share) => figure(quantile(values, share), 2)).join(' / ');

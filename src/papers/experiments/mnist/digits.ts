/** The images, scaled, coded and split as `fit` would for the same settings. */

import { sum } from '../../../core/arrays.ts';
import { InputError } from '../../../core/errors.ts';
import { counted } from '../../../core/words.ts';
import type { Dataset } from '../../../data/dataset.ts';
import { encode } from '../../../data/encode.ts';
import { misclassified } from '../../../data/measures.ts';
import { type Prepared, prepare, validationSplit } from '../../../data/prepare.ts';
import { meanOutputs } from '../../../engine/predict/predictor.ts';
import type { Network } from '../../../network/network.ts';
import { batchProblem, signedClasses } from '../../../training/minibatch/problem.ts';
import { encodingFor, networkDefaults, type Settings, withDefaults } from '../../algorithms/settings.ts';
import type { Bench } from '../experiment.ts';

export interface Digits {
  readonly training: Prepared;
  readonly test: Prepared;
}

/** The thesis's 50,000 and 10,000, in proportion. */
export const VALIDATED = { validation: 1 / 6 };
const FEWEST_IMAGES = 30;

export async function readDigits(bench: Bench): Promise<Digits> {
  const { training, test } = await bench.readImages();
  if (!test || training.rows < FEWEST_IMAGES)
    throw new InputError(
      `${training.source} must be a folder of IDX files, with at least ${FEWEST_IMAGES} train-* images and t10k-* images to test on.`,
    );
  const prepared = prepare(training, {});
  return { training: prepared, test: prepare(test, {}, prepared.encoding) };
}

export const describeDigits = ({ training, test }: Digits): string =>
  `${counted(training.examples.rows, 'training image')} and ${counted(test.examples.rows, 'test image')}`;

/** One network's view of the images. */
export interface Setup {
  readonly settings: Settings;
  readonly network: Network;
  readonly data: Dataset;
  /** Rows that choose the weights, where the thesis has any. */
  readonly validation?: Dataset;
  /** In percent. This is the only way to the test images. */
  testError(weights: Float64Array): number;
}

export const percentWrong = (outputs: Float64Array, data: Dataset): number =>
  (100 * sum(misclassified(outputs, data))) / data.rows;

export async function setUp({ seed }: Bench, { training, test }: Digits, given: Settings): Promise<Setup> {
  const settings = withDefaults(given, training);
  const encoding = encodingFor(training, settings);
  const { network, data, member } = await batchProblem({ ...training, encoding }, settings, networkDefaults(settings));
  const all = signedClasses(data);
  const split = validationSplit(training, all, settings.validation, seed);
  const unseen = encode(encoding, test.examples, { single: true });
  return {
    settings,
    network,
    data: split?.training ?? all,
    validation: split?.validation,
    testError: (weights) => percentWrong(meanOutputs([member(weights)], unseen.x, unseen.rows), unseen),
  };
}

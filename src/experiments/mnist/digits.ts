/** The images, split and coded as in Gui 4.3.2 and 6.2. */
import { indices } from '../../core/arrays.ts';
import { InputError } from '../../core/errors.ts';
import { Random } from '../../core/random.ts';
import { counted } from '../../core/words.ts';
import { type Dataset, subset } from '../../data/dataset.ts';
import { encode } from '../../data/encode.ts';
import { holdOut } from '../../data/hold-out.ts';
import { prepare } from '../../data/prepare.ts';
import type { Table } from '../../data/table.ts';
import { flat, type Shape } from '../../network/network.ts';
import type { Bench } from '../experiment.ts';

export interface Digits {
  readonly shape: Shape;
  readonly training: Dataset;
  /** Rows that choose the weights, where the thesis has any. */
  readonly validation?: Dataset;
  readonly test: Dataset;
}

const VALIDATION_SHARE = 1 / 6;
const FEWEST_IMAGES = 30;

/** Targets are 1 and -1. Without --full, at most `shortRows` of the training images are used. */
export async function readDigits(bench: Bench, shortRows: number): Promise<Digits> {
  const { training, test } = await bench.readImages();
  if (!test || training.rows < FEWEST_IMAGES)
    throw new InputError(
      `${training.source} must be a folder of IDX files, with at least ${FEWEST_IMAGES} train-* images and t10k-* images to test on.`,
    );
  const { encoding, shape } = prepare(training, {});
  function coded(table: Table): Dataset {
    const data = encode(encoding, prepare(table, {}, encoding).examples, { single: true });
    return { ...data, y: data.y.map((isClass) => 2 * isClass - 1) };
  }
  const all = coded(training);
  const some = new Random(bench.seed).shuffle(indices(all.rows)).subarray(0, shortRows);
  return { shape: shape ?? flat(all.inputs), training: bench.full ? all : subset(all, some), test: coded(test) };
}

/** The thesis's 50,000 and 10,000, in proportion. */
export const validated = (digits: Digits, seed: number): Digits => ({
  ...digits,
  ...holdOut(digits.training, VALIDATION_SHARE, new Random(seed)),
});

export const describeDigits = ({ training, test }: Digits, starts: number): string =>
  `${counted(training.rows, 'training image')} and ${counted(test.rows, 'test image')}, ${counted(starts, 'start')}.`;

import { softmax } from '../data/decode.ts';
import type { Encoding } from '../data/encoding.ts';

const GAINS = Array.from({ length: 29 }, (_, i) => 2 ** (i / 4 - 2));

/** Dropout, decay and smoothed labels all change how sure a classifier is. At this gain, held-out labels are most likely. */
export function likeliestGain(outputs: Float64Array, labels: ArrayLike<number>, classes: number): number {
  // Platt's allowance for one mistake: rows without any would ask for certainty.
  const smoothing = 1 / (labels.length + 2) / classes;
  const likelihoodAt = (gain: number) =>
    softmax(outputs, classes, gain).reduce((total, probability, at) => {
      const isLabel = labels[Math.floor(at / classes)] === at % classes;
      return total + (isLabel ? 1 : smoothing) * Math.log(Math.max(probability, Number.MIN_VALUE));
    }, 0);
  // The likelihood has one peak, so halving finds it.
  let [low, high] = [0, GAINS.length - 1];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (likelihoodAt(GAINS[middle + 1]) > likelihoodAt(GAINS[middle])) low = middle + 1;
    else high = middle;
  }
  return GAINS[low];
}

export function calibrated(encoding: Encoding, outputs: Float64Array, labels: ArrayLike<number>): Encoding {
  const { output } = encoding;
  if (output.task !== 'classify') return encoding;
  return { ...encoding, output: { ...output, gain: likeliestGain(outputs, labels, output.classes.length) } };
}

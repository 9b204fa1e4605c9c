import type { Experiment } from './experiment.ts';

interface Entry {
  readonly description: string;
  readonly needsImages?: boolean;
  load(): Promise<Experiment>;
}

const entry = (description: string, file: () => Promise<{ default: Experiment }>): Entry => ({
  description,
  load: async () => (await file()).default,
});

const onImages = (...args: Parameters<typeof entry>): Entry => ({ ...entry(...args), needsImages: true });
const large = (name: 'wide' | 'deep' | 'deeper') => async () => ({ default: (await import('./mnist/large.ts'))[name] });

/** An experiment is one file, whose default export runs it, and one line here. */
export const experiments: Readonly<Record<string, Entry>> = {
  xor: entry('Gui 3.2.2: XOR from large weights, with contour maps', () => import('./xor.ts')),
  'one-notch': entry('Gui 3.2.3: a narrow notch, clean and noisy', () => import('./one-notch.ts')),
  'three-notch': entry('Gui tables 4.1 and 5.1: three notches', () => import('./three-notch.ts')),
  'fine-features': entry('Gui 4.3.1 and 5.3.1: two spikes on a wave', () => import('./fine-features.ts')),
  segments: entry('Gui 4.3.1 and 5.3.1: under-sampled segments', () => import('./segments.ts')),
  square: entry('Gui 4.3.1 and 5.3.1: an under-sampled square', () => import('./square.ts')),
  stagnation: entry('Gui 4.4: NRAE at λ = 1e20, its ranks and the remedy', () => import('./stagnation.ts')),
  'mnist-batch': onImages('Gui table 4.2: whole batches on --data', () => import('./mnist/batch.ts')),
  'mnist-mlp': onImages('Gui table 5.2: 300 hidden units on --data', () => import('./mnist/mlp.ts')),
  'mnist-wide': onImages('Gui table 6.2: 1,000 hidden units on --data', large('wide')),
  'mnist-deep': onImages('Gui tables 6.2 and 7.3: two hidden layers on --data', large('deep')),
  'mnist-deeper': onImages('Gui tables 6.2 and 7.3: three hidden layers on --data', large('deeper')),
  lenet5: onImages('Gui table 6.1 and figure 6.1: LeNet-5 on --data', () => import('./mnist/lenet5.ts')),
  pruning: onImages('Gui tables 7.1 and 7.2: statistical pruning on --data', () => import('./mnist/pruning.ts')),
  'four-regions': entry('Shen 4: backpropagation against Newton steps', () => import('./four-regions.ts')),
};

/** The names of `--loss`. A loss is one file, and one line here. */
export { crossEntropy as 'cross-entropy' } from './cross-entropy.ts';
export { smoothL1 as 'smooth-l1' } from './smooth-l1.ts';
export { squared } from './squared.ts';

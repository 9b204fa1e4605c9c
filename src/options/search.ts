import { lossNames } from '../criteria/losses/index.ts';
import { activationNames } from '../network/activations.ts';
import { anyNumber, choice, columns, positive, sizes, toggle, whole } from './option.ts';

/** What to fit, and how hard to try. */
export const searchOptions = {
  hidden: sizes('hidden layer sizes of exactly one network (default: chosen from the data)'),
  activation: choice('activation of the hidden units', activationNames),
  loss: choice('loss of one row', lossNames),
  goal: choice('which error to make small', ['average', 'worst', 'robust']),
  relative: toggle('measure error, and the tolerance, as a share of the target'),
  tolerance: positive("find the smallest network whose worst error is within this, in the target's units"),
  log: columns('take logarithms of these columns'),
  transform: choice('powers and logarithms of columns are learnt, unless this is none', ['auto', 'none']),
  increasing: columns('no target falls as these inputs rise'),
  decreasing: columns('no target rises as these inputs rise'),
  min: anyNumber('no prediction or interval goes below this'),
  max: anyNumber('no prediction or interval goes above this'),
  effort: choice('how much work to do; quick may skip the networks, and does not shrink the model (default: normal)', [
    'quick',
    'normal',
    'thorough',
  ]),
  seed: whole('seed of the random numbers (default: 0)', 0),
};

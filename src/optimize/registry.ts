/** The names of `--optimizer`. An optimiser is one file, which exports its `OptimizerKind`, and one line here. */
export { bfgsKind as bfgs, selfScaledBfgsKind as ssbfgs } from './bfgs.ts';
export { adamKind as adam, gdKind as gd, sgdKind as sgd } from './first-order.ts';
export { fixedNewtonKind as 'fixed-newton' } from './fixed-newton.ts';
export { lbfgsKind as lbfgs } from './lbfgs.ts';
export { levenbergMarquardtKind as lm } from './levenberg-marquardt.ts';

import { approximation } from './approximation.ts';
import type { Experiment } from './experiment.ts';

export default ((bench) => approximation(bench, 'square')) satisfies Experiment;

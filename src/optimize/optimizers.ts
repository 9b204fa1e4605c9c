import type { OptimizerKind } from './kind.ts';
import * as registry from './registry.ts';

export type OptimizerName = keyof typeof registry;
export const optimizers: Readonly<Record<OptimizerName, OptimizerKind>> = { ...registry };
export const optimizerNames = (Object.keys(optimizers) as OptimizerName[]).sort();

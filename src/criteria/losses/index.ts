import type { Loss } from '../loss.ts';
import * as registry from './registry.ts';

export type LossName = keyof typeof registry;
export const losses: Readonly<Record<LossName, Loss>> = { ...registry };
export const lossNames = (Object.keys(losses) as LossName[]).sort();

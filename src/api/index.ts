/** What `tightfit` exports alike in Node and in browsers. */
export { InputError } from '../core/errors.ts';
export type { Progress } from '../core/monitor.ts';
export type { Cell, Row, Rows } from '../data/rows.ts';
export type { Table } from '../data/table.ts';
export type { Layer } from '../network/network.ts';
export type { Evaluation } from './evaluation.ts';
export type { Exploration, ExploreOptions, Simulation } from './explore.ts';
export * from './export.ts';
export type { FitOptions } from './fit.ts';
export * from './inspect.ts';
export * from './model.ts';
export * from './optimize.ts';
export * from './read.ts';
export type { FitResult, Summary } from './result.ts';
export * from './suggest.ts';

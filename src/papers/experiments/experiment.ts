import type { PlotOptions } from '@observablehq/plot';
import type { Table } from '../../data/table.ts';
import type { Context } from '../../training/trainer.ts';

/** What an experiment may use. */
export interface Bench extends Context {
  /** The paper's own settings, however long they take. */
  readonly full: boolean;
  /** Of the data. Start i has this seed plus i. */
  readonly seed: number;
  /** How many starts to take, in place of the paper's number. */
  readonly starts?: number;
  /** The budget of each run, in place of the experiment's own. */
  readonly epochs?: number;
  /** What the process has used so far, on all threads. */
  cpuSeconds(): number;
  /** The folder of IDX images that --data names. */
  readImages(): Promise<{ readonly training: Table; readonly test?: Table }>;
}

/** Its rows all have the same keys, which head the columns. `null` is a figure that the paper does not give. */
export interface ResultTable {
  readonly title: string;
  readonly rows: readonly Readonly<Record<string, string | number | null>>[];
}

export interface Reproduction {
  /** What was run, in a sentence or two. */
  readonly setting: string;
  readonly tables: readonly ResultTable[];
  /** By the name of the file, less its extension. */
  readonly plots: Readonly<Record<string, PlotOptions>>;
}

export type Experiment = (bench: Bench) => Promise<Reproduction>;

import type { Encoding } from '../data/encoding.ts';
import type { Operations } from './operations.ts';

export type Precision = 'double' | 'float';

/** What a language is asked to write. */
export interface Job {
  /** For the columns' names and ranges. */
  readonly encoding: Encoding;
  readonly operations: Operations;
  /** A valid identifier. */
  readonly name: string;
  /** Of the inputs and outputs. */
  readonly precision: Precision;
  /** Of everything between them. */
  readonly arithmetic: Precision;
  /** Lines about the model, each safe inside a line comment. */
  readonly header: readonly string[];
}

export interface Written {
  readonly content: string | Uint8Array<ArrayBuffer>;
  /** TypeScript declarations, to save beside a JavaScript module. */
  readonly declarations?: string;
}

export interface Language {
  readonly extension: string;
  /** Whether it can also compute in float. */
  readonly float?: boolean;
  load(): Promise<{ write(job: Job): Written }>;
}

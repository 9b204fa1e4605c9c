import type { Encoding } from '../data/encoding.ts';
import type { Case } from './cases.ts';
import type { Operations } from './operations.ts';

/** Starts the header of every export, and tells a file that an export wrote from one of the user's. */
export const SIGNATURE = 'Exported by tightfit.';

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
  readonly derivatives: boolean;
  /** Whether to add a self-test. */
  readonly test: boolean;
  /** A few rows within the trained ranges, with what the export must give for them. */
  cases(): Case[];
}

export interface Written {
  readonly content: string | Uint8Array<ArrayBuffer>;
  /** To save beside the code: a C header, or the TypeScript declarations of a JavaScript module. */
  readonly declarations?: string;
}

/** What only some languages offer. */
export type Ability = 'float' | 'derivatives' | 'test' | 'fixed' | 'tolerance';

export interface Language {
  readonly extension: string;
  readonly can?: readonly Ability[];
  load(): Promise<{ write(job: Job): Written }>;
}

/** Where a C compiler or TypeScript looks for a file's declarations. */
export const declarationsFile = (file: string): string =>
  file.replace(/\.(c|cc|cpp)$/, '.h').replace(/\.(m?)js$/, '.d.$1ts');

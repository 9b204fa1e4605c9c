import { type RawJacobian, rawJacobian } from '../analysis/jacobian.ts';
import { InputError } from '../core/errors.ts';
import { listed } from '../core/words.ts';
import { outputWidth, targetNames, taskOf } from '../data/encoding.ts';
import { type RawColumns, rawTargets, unseenCategories } from '../data/match.ts';
import { measureErrors } from '../data/measures.ts';
import { type Rows, tableOfRows } from '../data/rows.ts';
import { type ColumnPredictor, predictColumns } from '../engine/predict/columns.ts';
import { modelToJson, parseModel } from '../model/file.ts';
import type { ModelData } from '../model/model.ts';
import { checkOptions } from '../options/option.ts';
import { type PredictOptions, predictOptions } from '../options/predict.ts';
import { Intervals } from '../uncertainty/intervals.ts';
import { checkRange, type Excess } from '../uncertainty/range.ts';
import { type Evaluation, evaluationOf } from './evaluation.ts';
import { InputReader, type InputRow, type InputRows, type Inputs, isMany } from './predict-inputs.ts';
import { type PredictedColumn, type Prediction, predictedColumns, predictedRows } from './predict-outputs.ts';
import { RowShortcut } from './predict-row.ts';

export type { InputRow, InputRows, PredictedColumn, Prediction, PredictOptions };

/** Derivatives by target or class, and then by input. Categories have none. */
export type Jacobian = Record<string, Record<string, number>>;

/** How some rows differ from those that a model was trained on. */
export interface Review {
  /** The columns with numbers outside the trained range. */
  readonly outside: readonly Excess[];
  /** Sentences on those, on missing values, on unseen categories and on what the table's reader assumed. */
  readonly notes: readonly string[];
}

/** A fitted model. It takes and gives raw units. `JSON.stringify(model)` is its file. */
export class Model {
  // Each but the reader is made on first use. They are hidden, so that a logged or compared model shows only its data.
  readonly #reader: InputReader;
  #shortcut?: RowShortcut;
  #predictor?: ColumnPredictor;
  #intervals?: Intervals;
  #jacobian?: RawJacobian;

  constructor(readonly data: ModelData) {
    this.#reader = new InputReader(data.encoding);
  }

  predict(rows: InputRows, options?: PredictOptions): Prediction[];
  predict(row: InputRow, options?: PredictOptions): Prediction;
  predict(rows: InputRow | InputRows, options?: PredictOptions): Prediction | Prediction[] {
    if (isMany(rows)) return predictedRows(this.predictTable(rows, options));
    const quick = options === undefined ? this.#predictPlain(rows) : undefined;
    return quick ?? predictedRows(this.predictTable([rows], options))[0];
  }

  #predictPlain(row: InputRow): Prediction | undefined {
    this.#shortcut ??= new RowShortcut(this.data, this.#reader);
    return this.#shortcut.predict(row);
  }

  /** The same values as `predict`, in one array for each column. */
  predictTable(rows: InputRows, options: PredictOptions = {}): PredictedColumn[] {
    const { interval, probabilities, flagRange } = checkOptions(predictOptions, options);
    const { encoding } = this.data;
    if (probabilities && taskOf(encoding) === 'regress')
      throw new InputError('Only a classifier has probabilities. Ask for an interval (--interval 0.95) instead.');
    const knowsHoles = flagRange && taskOf(encoding) === 'regress' && this.data.uncertainty?.basis === 'kernel';
    if (interval || knowsHoles) this.#intervals ??= new Intervals(this.data);
    const inputs = this.#reader.read(rows);
    const values = this.#predictFinite(inputs);
    const errors = interval || knowsHoles ? this.#intervals?.standardErrors(inputs.columns, inputs.rows) : undefined;
    const outside = flagRange ? checkRange(encoding, inputs.columns, inputs.rows).flags : undefined;
    return predictedColumns(encoding, values, {
      probabilities,
      ends: interval && errors ? this.#intervals?.ends(errors, interval) : undefined,
      outOfRange: outside?.map((flag, row) => flag | (errors?.isolated[row] ?? 0)),
    });
  }

  /** Targets or class probabilities, row by row, from one array for each input. Nothing is checked. */
  predictColumns(columns: RawColumns, rows: number): Float64Array {
    this.#predictor ??= predictColumns(this.data);
    return this.#predictor(columns, rows);
  }

  #predictFinite({ columns, rows, placeOf }: Inputs): Float64Array {
    const values = this.predictColumns(columns, rows);
    for (let at = 0; at < values.length; at++) {
      if (Number.isFinite(values[at])) continue;
      const place = placeOf(Math.floor(at / outputWidth(this.data.encoding)));
      throw new InputError(
        `${place} lies so far outside the trained range that its prediction overflows. Check its values.`,
      );
    }
    return values;
  }

  review(rows: InputRows): Review {
    const { encoding } = this.data;
    const table = this.#reader.table(rows);
    const { outside, notes } = checkRange(encoding, this.#reader.read(table).columns, table.rows);
    return { outside, notes: [...table.notes, ...notes, ...unseenCategories(table, encoding)] };
  }

  jacobian(rows: InputRows): Jacobian[];
  jacobian(row: InputRow): Jacobian;
  jacobian(rows: InputRow | InputRows): Jacobian | Jacobian[] {
    return isMany(rows) ? this.#jacobians(rows) : this.#jacobians([rows])[0];
  }

  #jacobians(rows: InputRows): Jacobian[] {
    this.#jacobian ??= rawJacobian(this.data);
    const [slopesAt, { encoding }, { columns, rows: length }] = [this.#jacobian, this.data, this.#reader.read(rows)];
    const names = encoding.output.task === 'classify' ? encoding.output.classes : targetNames(encoding);
    const byInput = (slopes: Float64Array) =>
      Object.fromEntries(
        encoding.inputs.flatMap(({ kind, name }, i) => (kind === 'number' ? [[name, slopes[i]]] : [])),
      );
    return Array.from({ length }, (_, row) =>
      Object.fromEntries(
        slopesAt(columns.map((values) => values[row])).map((slopes, j) => [names[j], byInput(slopes)]),
      ),
    );
  }

  /** The errors on labelled rows. A row with no target is left out. */
  evaluate(rows: Rows): Evaluation {
    const { encoding } = this.data;
    const { table } = tableOfRows(rows);
    const targets = rawTargets(table, encoding);
    const empty = targetNames(encoding).filter((_, j) => targets[j].every(Number.isNaN));
    if (empty.length > 0) throw new InputError(`${table.source} has no value of ${listed(empty)} to compare with.`);
    const predictions = this.#predictFinite(this.#reader.read(table));
    return evaluationOf(encoding, measureErrors(encoding, predictions, { rows: table.rows, targets }));
  }

  toJSON(): object {
    return modelToJson(this.data);
  }
}

/** Opens a model from its file's text, or from the parsed JSON. It never runs code from the file. */
export async function loadModel(content: string | object): Promise<Model> {
  return new Model(parseModel(content));
}

/** `user` is the function or option that was given it. */
export function checkModel(model: unknown, user: string): Model {
  if (model instanceof Model) return model;
  throw new InputError(`${user} needs a model, as fit or loadModel gives it.`);
}

export const predict = (model: Model, rows: InputRows, options?: PredictOptions): Prediction[] =>
  checkModel(model, 'predict').predict(rows, options);
export const evaluate = (model: Model, rows: Rows): Evaluation => checkModel(model, 'evaluate').evaluate(rows);

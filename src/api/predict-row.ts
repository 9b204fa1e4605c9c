import { argMax } from '../core/arrays.ts';
import { hasLabels, targetNames } from '../data/encoding.ts';
import { labelFor } from '../data/labels.ts';
import { type RowPredictor, rowPredictor } from '../engine/predict/row.ts';
import type { Predictive } from '../model/lower.ts';
import type { InputReader, InputRow } from './predict-inputs.ts';
import { blankPrediction, type Prediction } from './predict-outputs.ts';

/** The short way from one plain row to its prediction, for callers in a tight loop. */
export class RowShortcut {
  private readonly predictor: RowPredictor;
  private readonly blank: Prediction;
  private readonly names: readonly string[];
  private readonly classes?: readonly string[];
  private readonly labels?: readonly (readonly string[] | undefined)[];

  constructor(
    model: Predictive,
    private readonly reader: InputReader,
  ) {
    const { output } = model.encoding;
    this.predictor = rowPredictor(model);
    this.names = targetNames(model.encoding);
    this.blank = blankPrediction(this.names);
    this.classes = output.task === 'classify' ? output.classes : undefined;
    if (output.task === 'regress' && hasLabels({ output })) this.labels = output.targets.map(({ classes }) => classes);
  }

  /** Gives nothing where the row or its result needs the checks of the long way. */
  predict(row: InputRow): Prediction | undefined {
    const { predictor, names, classes, labels } = this;
    if (!this.reader.readPlain(row, predictor.raw)) return undefined;
    const values = predictor.run();
    for (let j = 0; j < values.length; j++) if (!Number.isFinite(values[j])) return undefined;
    const prediction = { ...this.blank };
    if (classes) prediction[names[0]] = classes[argMax(values)];
    else for (let j = 0; j < names.length; j++) prediction[names[j]] = labels?.[j]?.[labelFor(values[j])] ?? values[j];
    return prediction;
  }
}

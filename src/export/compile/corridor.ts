/** What compiled code may give, in raw units. */

import { roomOf } from '../../auto/goals/margin.ts';
import { columnOf } from '../../core/arrays.ts';
import { outputWidth } from '../../data/encoding.ts';
import { predictColumns } from '../../engine/predict/columns.ts';
import type { ModelData } from '../../model/model.ts';
import { toleranceOf } from '../tolerance.ts';
import type { Corridor, Points } from './form.ts';

/** For one target, from one array for each of the model's inputs. */
export type Corridors = (columns: Points, target: number) => Corridor;

/** Within `tolerance` of the model. */
export function aroundModel(data: ModelData, tolerance: number): Corridors {
  const [predict, { relative }, width] = [predictColumns(data), toleranceOf(data), outputWidth(data.encoding)];
  return (columns, target) => {
    const [{ length }] = columns;
    const model = columnOf(predict(columns, length), width, target);
    const [low, high] = [model.slice(), model.slice()];
    for (let at = 0; at < length; at++) {
      const room = relative ? tolerance * Math.abs(model[at]) : tolerance;
      low[at] -= room;
      high[at] += room;
    }
    return { model, centre: model, low, high };
  };
}

/**
 * Within the model's own tolerance of the truth, as far as its fit could tell, and of the model. The saved model has
 * used some of the room round the best one, but not on both sides, so the code is held to the best one.
 */
export function withinMargin(data: ModelData, margin: NonNullable<ModelData['margin']>, tolerance: number): Corridors {
  const [{ encoding, teacher }, width] = [data, outputWidth(data.encoding)];
  const [outer, rooms, { relative }] = [aroundModel(data, tolerance), roomOf(encoding, margin), toleranceOf(data)];
  const predictBest = teacher && predictColumns({ encoding, members: teacher });
  return (columns, target) => {
    const [{ length }, { model, low, high }] = [columns[0], outer(columns, target)];
    const centre = predictBest ? columnOf(predictBest(columns, length), width, target) : model.slice();
    const room = columnOf(rooms(columns, length), width, target);
    for (let at = 0; at < length; at++) {
      const [best, own] = [centre[at], relative ? room[at] * Math.abs(centre[at]) : room[at]];
      centre[at] = Math.min((model[at] + high[at]) / 2, Math.max((model[at] + low[at]) / 2, best));
      // The fit found the saved model good, and beyond the rows it is the one to follow.
      low[at] = Math.max(low[at], Math.min(model[at], best - own));
      high[at] = Math.min(high[at], Math.max(model[at], best + own));
    }
    return { model, centre, low, high };
  };
}

/** What compiled code may give, in raw units. */

import { roomOf } from '../../auto/goals/margin.ts';
import { columnOf } from '../../core/arrays.ts';
import { outputWidth } from '../../data/encoding.ts';
import { predictColumns } from '../../engine/predict/columns.ts';
import type { Predictive } from '../../model/lower.ts';
import type { ModelData } from '../../model/model.ts';
import { toleranceOf } from '../tolerance.ts';
import type { Corridor, Points } from './form.ts';

/** For one target, from one array for each of the model's inputs. */
export interface Corridors {
  centre(columns: Points, target: number): Float64Array;
  whole(columns: Points, target: number): Corridor;
}

function predictorOf(model: Predictive): Corridors['centre'] {
  const [predict, width] = [predictColumns(model), outputWidth(model.encoding)];
  return (columns, target) => columnOf(predict(columns, columns[0].length), width, target);
}

/** Within `tolerance` of the model. */
export function aroundModel(data: ModelData, tolerance: number): Corridors {
  const [centre, { relative }] = [predictorOf(data), toleranceOf(data)];
  function whole(columns: Points, target: number): Corridor {
    const model = centre(columns, target);
    const [low, high] = [model.slice(), model.slice()];
    for (let at = 0; at < model.length; at++) {
      const room = relative ? tolerance * Math.abs(model[at]) : tolerance;
      low[at] -= room;
      high[at] += room;
    }
    return { model, centre: model, low, high };
  }
  return { centre, whole };
}

/**
 * Within the model's own tolerance of the truth, as far as its fit could tell, and of the model. The saved model has
 * used some of the room round the best one, but not on both sides, so the code is held to the best one.
 */
export function withinMargin(data: ModelData, margin: NonNullable<ModelData['margin']>, tolerance: number): Corridors {
  const [{ encoding, teacher }, width] = [data, outputWidth(data.encoding)];
  const [outer, rooms, { relative }] = [aroundModel(data, tolerance), roomOf(encoding, margin), toleranceOf(data)];
  const predictBest = teacher && predictorOf({ encoding, members: teacher });
  function aroundBest(columns: Points, target: number) {
    const { model, low, high } = outer.whole(columns, target);
    const best = predictBest?.(columns, target) ?? model;
    const centre = best.map((value, at) =>
      Math.min((model[at] + high[at]) / 2, Math.max((model[at] + low[at]) / 2, value)),
    );
    return { model, centre, low, high, best };
  }
  function whole(columns: Points, target: number): Corridor {
    const { model, centre, low, high, best } = aroundBest(columns, target);
    const room = columnOf(rooms(columns, model.length), width, target);
    for (let at = 0; at < model.length; at++) {
      const own = relative ? room[at] * Math.abs(best[at]) : room[at];
      // The fit found the saved model good, and beyond the rows it is the one to follow.
      low[at] = Math.max(low[at], Math.min(model[at], best[at] - own));
      high[at] = Math.min(high[at], Math.max(model[at], best[at] + own));
    }
    return { model, centre, low, high };
  }
  return { centre: (columns, target) => aroundBest(columns, target).centre, whole };
}

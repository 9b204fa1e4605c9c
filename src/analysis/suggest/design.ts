/** Runs that fill a space, for when there are no results to go by. */
import { argMax, indices } from '../../core/arrays.ts';
import type { Random } from '../../core/random.ts';
import type { Point, Space } from '../space.ts';
import type { Runs } from './runs.ts';

/** Distances that may be computed, in all. */
const WORK = 3e6;
const SWAPS_PER_CELL = 60;
const CANDIDATES = 1000;

/** A Latin hypercube, whose cells are swapped until its points lie far apart (Morris and Mitchell's criterion). */
export function latinHypercube(space: Space, count: number, random: Random): Point[] {
  const { free } = space;
  const orders = space.axes.map(() => random.shuffle(indices(count)));
  const points = Array.from(indices(count), (row) =>
    space.snapped(Float64Array.from(orders, (order) => (order[row] + 0.5) / count)),
  );
  function crowding(row: number): number {
    let total = 0;
    for (let other = 0; other < count; other++) {
      const closeness = other === row ? 0 : 1 / (space.squaredDistance(points[row], points[other]) + 1e-9);
      total += closeness * closeness * closeness * closeness * closeness;
    }
    return total;
  }
  for (let swaps = Math.min(SWAPS_PER_CELL * count * free.length, WORK / 4 / count); swaps > 0; swaps--) {
    const [a, b, axis] = [random.below(count), random.below(count), free[random.below(free.length)]];
    const swap = () => ([points[a][axis], points[b][axis]] = [points[b][axis], points[a][axis]]);
    const before = crowding(a) + crowding(b);
    swap();
    if (crowding(a) + crowding(b) > before) swap();
  }
  return points;
}

/** The point that is furthest from all runs. */
export function furthest(runs: Runs, random: Random): Point {
  const candidates = runs.space.sample(CANDIDATES, random);
  return candidates[argMax(runs.gaps(candidates))];
}

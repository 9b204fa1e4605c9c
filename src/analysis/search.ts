/** A global search: many local ones at once, from the best points of a sample that lie in different basins. */
import { indices } from '../core/arrays.ts';
import { descend, type Scored, type Scores, type Search, type Terms, violationOf } from './descent.ts';
import type { Point, Space } from './space.ts';

export interface Problem extends Terms {
  score(points: readonly Point[]): Scores[];
}

/** Starts are chosen among this many of the best points, for each start. */
const POOL = 16;

/** Those that meet the conditions come first, the best of them first. */
export function ranked(all: readonly Scored[], equalities: number): Scored[] {
  const violations = all.map(({ scores }) => violationOf(scores, equalities));
  const order = indices(all.length).sort(
    (a, b) => violations[a] - violations[b] || all[a].scores[0] - all[b].scores[0],
  );
  return Array.from(order, (at) => all[at]);
}

/** A few of the very best, and then those that are furthest from any better point (Preuss's nearest-better clustering). */
function startsAmong(space: Space, order: readonly Scored[], count: number): Scored[] {
  const pool = order.slice(0, POOL * count);
  const isolation = pool.map(({ point }, at) => {
    let least = Infinity;
    for (let better = 0; better < at; better++)
      least = Math.min(least, space.squaredDistance(point, pool[better].point));
    return least > 0 && at < count / 4 ? Number.MAX_VALUE : least;
  });
  const chosen = indices(pool.length).sort((a, b) => isolation[b] - isolation[a]);
  return Array.from(chosen.filter((at) => isolation[at] > 0).subarray(0, count), (at) => pool[at]);
}

function together(problem: Problem, searches: readonly Search<Scored>[]): Scored[] {
  const states = searches.map((search) => search.next([]));
  for (;;) {
    const wanted = states.flatMap((state) => (state.done ? [] : state.value));
    if (wanted.length === 0) return states.map(({ value }) => value as Scored);
    const scores = problem.score(wanted);
    let from = 0;
    states.forEach((state, at) => {
      if (state.done) return;
      states[at] = searches[at].next(scores.slice(from, from + state.value.length));
      from += state.value.length;
    });
  }
}

/** Where the local searches ended, ranked. */
export function searchGlobally(problem: Problem, sample: readonly Point[], starts: number): Scored[] {
  const { space, equalities } = problem;
  const all = problem.score(sample).map((scores, at) => ({ point: sample[at], scores }));
  const searches = startsAmong(space, ranked(all, equalities), starts).map((start) => descend(problem, start));
  return ranked(together(problem, searches), equalities);
}

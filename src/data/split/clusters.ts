/** Rows that repeat one setting, with a little scatter in their inputs. */
import { policy } from '../../auto/policy.ts';
import { indices, pick } from '../../core/arrays.ts';
import { evenSample } from '../../core/scattered.ts';
import { distinctRows, type Partition } from '../distinct.ts';
import { describeNumbers } from '../learn-encoding.ts';

/** Rows as points. Those of different `kinds` are infinitely far apart. */
export class Space {
  private readonly x: Float64Array;
  private readonly width: number;

  constructor(
    numbers: readonly Float64Array[],
    private readonly kinds: Int32Array,
  ) {
    this.width = numbers.length;
    this.x = new Float64Array(this.rows * this.width);
    numbers.forEach((given, i) => {
      // On a linear scale, the lower decades of a column would look like one setting.
      const range = describeNumbers(given);
      const values = range.min > 0 && range.max > policy.layout.logRatio * range.min ? given.map(Math.log) : given;
      const { centre, scale } = values === given ? range : describeNumbers(values);
      for (let row = 0; row < this.rows; row++) this.x[row * this.width + i] = (values[row] - centre) / scale || 0;
    });
  }

  get rows(): number {
    return this.kinds.length;
  }

  /** No two rows are nearer than their positions are. */
  position(row: number): number {
    return this.x[row * this.width];
  }

  distance(a: number, b: number): number {
    const { x, width, kinds } = this;
    if (kinds[a] !== kinds[b]) return Infinity;
    let squares = 0;
    for (let i = 0; i < width; i++) squares += (x[a * width + i] - x[b * width + i]) ** 2;
    return Math.sqrt(squares);
  }
}

const PROBES = 24;

/** The largest distance within which nearly every row has a twin, and well beyond which its next neighbour lies. */
function clusterRadius(space: Space): number | undefined {
  const spans = Array.from(evenSample(space.rows, PROBES), (row) => {
    const sorted = new Float64Array(space.rows).map((_, other) => space.distance(row, other)).sort();
    // A cluster is a small part of the table, or it is a region with a shape of its own.
    const gaps = indices(Math.floor(space.rows / policy.layout.fewestClusters)).filter(
      (at) => at > 0 && sorted[at + 1] < Infinity && sorted[at + 1] > policy.layout.gap * sorted[at],
    );
    return Array.from(gaps, (at) => [sorted[at], sorted[at + 1]]);
  });
  const radii = spans
    .flat()
    .map(([inner]) => inner)
    .sort((a, b) => b - a);
  const support = (radius: number) =>
    spans.filter((own) => own.some(([inner, outer]) => inner <= radius && 2 * radius < outer)).length;
  return radii.find((radius) => support(radius) >= policy.layout.clustered * spans.length);
}

export function clustersIn(space: Space): Partition | undefined {
  const radius = clusterRadius(space);
  if (radius === undefined) return undefined;
  const order = indices(space.rows).sort((a, b) => space.position(a) - space.position(b));
  const [leaders, leaderOf] = [[] as number[], indices(space.rows)];
  let first = 0;
  for (const row of order) {
    while (first < leaders.length && space.position(row) - space.position(leaders[first]) > 2 * radius) first++;
    let at = first;
    while (at < leaders.length && space.distance(row, leaders[at]) > 2 * radius) at++;
    if (at === leaders.length) leaders.push(row);
    leaderOf[row] = leaders[at];
  }
  return distinctRows([leaderOf], space.rows);
}

/** Whether empty space lies between rows of different parts, as it does not between the steps of a true staircase. */
export function areApart(space: Space, { of }: Partition): boolean {
  const sample = evenSample(space.rows, policy.sample.quadratic);
  const [alike, unlike] = [0, 1].map(() => new Float64Array(sample.length).fill(Infinity));
  const parts = pick(of, sample);
  for (let a = 0; a < sample.length; a++)
    for (let b = 0; b < a; b++) {
      const [nearest, distance] = [parts[a] === parts[b] ? alike : unlike, space.distance(sample[a], sample[b])];
      nearest[a] = Math.min(nearest[a], distance);
      nearest[b] = Math.min(nearest[b], distance);
    }
  const [gap, usual] = [
    unlike.sort()[Math.floor(sample.length / policy.layout.touchingParts)],
    alike.sort()[sample.length >> 1],
  ];
  return usual === Infinity || gap > 2 * usual;
}

import { joined } from '../core/arrays.ts';
import type { HeldOut, Trained } from '../training/trainer.ts';
import { without } from './sample.ts';
import type { Sample } from './study.ts';

/** What a fit to a sample comes to. Rows are counted as in that sample. */
export type Outcome = Omit<Trained, 'trace' | 'fittedOutputs'>;

const ACCOUNTS = ['heldOut', 'known', 'latest', 'linear'] as const;

/** The same outcome for other rows. `sources` gives, for each row of the sample, those that it stands for. */
export function renumbered(outcome: Outcome, sources: (row: number) => readonly number[]): Outcome {
  function spread({ rows, outputs }: HeldOut): HeldOut {
    const width = outputs.length / rows.length;
    const places = Array.from(rows).flatMap((row, place) => sources(row).map(() => place));
    const values = new Float64Array(places.length * width).map(
      (_, at) => outputs[places[Math.floor(at / width)] * width + (at % width)],
    );
    return { rows: Int32Array.from(Array.from(rows).flatMap(sources)), outputs: values };
  }
  const accounts = ACCOUNTS.map((name) => [name, outcome[name] && spread(outcome[name])]);
  const discounted = outcome.discounted && Int32Array.from(Array.from(outcome.discounted).flatMap(sources)).sort();
  return { ...outcome, ...Object.fromEntries(accounts), discounted };
}

/** Fits the sample without some of its rows, which are then listed as discounted. */
export async function fitWithout(
  whole: Sample,
  dropped: Int32Array,
  fit: (sample: Sample) => Promise<Outcome>,
): Promise<Outcome> {
  const { kept, sample } = without(whole, dropped);
  const outcome = renumbered(await fit(sample), (row) => [kept[row]]);
  return { ...outcome, discounted: Int32Array.from(joined([dropped, outcome.discounted ?? []])).sort() };
}

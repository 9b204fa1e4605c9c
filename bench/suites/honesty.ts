// Whether the printed error and the 95% intervals hold on new rows, over generated tables in the layouts that users have.
import { fit } from '../../src/node/main.ts';
import { meanOf } from '../support/fits.ts';
import { honestyOf, honestyTable } from '../support/honesty.ts';
import { table } from '../support/measure.ts';
import { isChosen, isTuning, repeats } from '../support/settings.ts';

/** Six of each of the 36 pairs of a family of functions and a design. */
const TABLES = 216;

export default async function () {
  const results = [];
  for (let at = 0; at < repeats(TABLES); at++) {
    const { design, training, test } = honestyTable(at + (isTuning ? 0 : 36_000));
    if (isChosen(design)) results.push({ design, ...honestyOf(await fit(training), test) });
  }
  const row = table(
    'Design',
    'Tables',
    'Printed within 2×, %',
    'Below a third, %',
    'Mean coverage, %',
    'Coverage under 80%, %',
  );
  for (const design of [...new Set(results.map(({ design }) => design)), undefined]) {
    const own = results.filter((result) => result.design === (design ?? result.design));
    const percent = (measure) => 100 * meanOf(own.map((result) => Number(measure(result))));
    row(
      design ?? 'All',
      own.length,
      percent(({ ratio }) => ratio >= 0.5 && ratio <= 2),
      percent(({ ratio }) => !(ratio >= 1 / 3)),
      percent(({ coverage }) => coverage),
      percent(({ coverage }) => coverage < 0.8),
    );
  }
}

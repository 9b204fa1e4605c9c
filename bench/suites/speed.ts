// Default fits of generated tables, as whole processes: on every core, on one thread, and by the build in --release.
import { figure } from '../../src/core/words.ts';
import { errorIn, geometricMean, sampleFile } from '../support/fits.ts';
import { scratchFile, table, timedBuild } from '../support/measure.ts';
import { MIXED, nameOf, sampleMixed } from '../support/mixed.ts';
import { isChosen, isTuning, releaseFolder, repeats } from '../support/settings.ts';

function run(folder: string, [training, test]: string[], ...options: (string | number)[]) {
  const model = scratchFile('model.json');
  const { seconds, json } = timedBuild(folder, 'fit', training, '--out', model, '--json', ...options);
  return { seconds, weights: json.weights, error: errorIn(timedBuild(folder, 'evaluate', model, test, '--json').json) };
}

export default function () {
  const row = table(
    'Rows × inputs',
    'Seconds',
    'One thread’s time over that',
    'Weights',
    'Time over the release’s',
    'Error over its',
    'Weights over its',
  );
  const all = [];
  const summary = (title: string, runs) =>
    row(
      title,
      ...['seconds', 'speedUp', 'weights', 'time', 'error', 'size'].map((key) => {
        const mean = geometricMean(runs.map((own) => own[key]));
        return Number.isNaN(mean) ? undefined : key === 'weights' ? String(Math.round(mean)) : figure(mean, 2);
      }),
    );
  for (const [at, kind] of MIXED.entries()) {
    if (!isChosen(nameOf(kind))) continue;
    const runs = Array.from({ length: repeats(3) }, (_, repeat) => {
      const { training, test } = sampleMixed(kind, (isTuning ? 0 : 7000) + 21 * repeat + at);
      const files = [sampleFile('training.csv', training), sampleFile('test.csv', test)];
      const [ours, alone] = [run('.', files), run('.', files, '--threads', 1)];
      const old = releaseFolder && run(releaseFolder, files);
      return {
        ...kind,
        ...ours,
        speedUp: alone.seconds / ours.seconds,
        time: ours.seconds / old?.seconds,
        // A gain or a loss counts as tenfold at most.
        error: Math.min(10, Math.max(0.1, ours.error / old?.error)),
        size: ours.weights / old?.weights,
      };
    });
    all.push(...runs);
    summary(nameOf(kind), runs);
  }
  summary('All', all);
  summary(
    'Those with noise',
    all.filter(({ noise }) => noise > 0),
  );
}

import { basename, resolve } from 'node:path';
import { fitOn } from '../api/fit.ts';
import { missesTolerance } from '../api/tolerance.ts';
import { InputError } from '../core/errors.ts';
import { counted } from '../core/words.ts';
import { CheckpointFile } from '../node/checkpoint.ts';
import { modelText, readModel } from '../node/model-file.ts';
import { describeSaved, destination, isStream, stemOf } from '../node/output.ts';
import { nodePlatform } from '../node/platform.ts';
import { readTable, readTestImages } from '../node/read-table.ts';
import { reportOnThread } from '../node/report-thread.ts';
import { realPath } from '../node/whole-file.ts';
import type { FitSettings } from '../options/fit.ts';
import { checkOptions, type ValuesOf } from '../options/option.ts';
import { type ReadOptions, splitReadOptions } from '../options/read.ts';
import { fitFileOptions } from '../options/run.ts';
import { isFinished } from './finished.ts';
import { withProgress } from './progress.ts';
import { interruptible } from './signals.ts';
import { errorLines, summaryLines } from './summary.ts';

export type FitFlags = FitSettings & ReadOptions & ValuesOf<typeof fitFileOptions>;

/** Everything that the run will write, checked before any work. */
async function outputsOf(path: string, { out, report, from, resume, checkpointEvery }: FitFlags) {
  checkOptions(fitFileOptions, { checkpointEvery });
  const inputs = [path, ...(from === undefined ? [] : [from])];
  const usual = path === '-' ? 'model.json' : `${stemOf(path)}.model.json`;
  const file = out ?? usual;
  const checkpoint = `${isStream(file) ? usual : file}.checkpoint`;
  for (const [kind, other] of Object.entries({ model: file, checkpoint }))
    if (report !== undefined && realPath(report) === realPath(other))
      throw new InputError(`The report and the ${kind} would both be ${other}. Give --report another name.`);
  return {
    model: await destination(file, { named: out !== undefined, inputs }),
    page: report === undefined ? undefined : await destination(report, { named: true, inputs }),
    checkpoint: new CheckpointFile(checkpoint, { resume, every: checkpointEvery, onNote: console.error }),
  };
}

export async function runFit(path: string, flags: FitFlags): Promise<void> {
  const [reading, { out, report, json, from, resume, checkpointEvery, ...settings }] = splitReadOptions(flags);
  const { checkpoint, ...outputs } = await outputsOf(path, flags);
  const start = from === undefined ? undefined : await readModel(from);
  // Test images are read now so that a damaged file costs no training. The fit never sees them.
  const [table, testImages] = await Promise.all([readTable(path, reading), readTestImages(path)]);

  await interruptible(async (signal) => {
    const result = await withProgress((onProgress) =>
      fitOn(nodePlatform, table, { ...settings, from: start, checkpoint, signal, onProgress }),
    );
    const { model, summary } = result;
    const missed = missesTolerance(summary, settings.tolerance);
    const saved = await outputs.model.save(modelText(model), !missed && isFinished(summary, signal));
    const resumable = checkpoint.finish(summary) ? checkpoint.path : undefined;

    // These two can take longer than someone who pressed Ctrl-C will wait.
    const test = signal.aborted ? undefined : testImages && model.evaluate(testImages);
    const title = path === '-' ? undefined : basename(path);
    const html = outputs.page && (await reportOnThread(result, table, { title }, signal));
    const page = html === undefined ? undefined : await outputs.page?.save(html);

    const startMoved = from !== undefined && resolve(from) === resolve(saved.file);
    const resuming = startMoved ? `--resume --from ${saved.previous}` : '--resume';
    const lines = [
      ...summaryLines(summary),
      testImages && test && `Test:       ${errorLines(test).join('; ')} (${counted(testImages.rows, 'image')} of t10k)`,
      `Saved:      ${describeSaved(saved)}`,
      outputs.page && `Report:     ${page ? describeSaved(page) : 'not written, since the run was cancelled'}`,
      resumable && `To go on:   run the same command with ${resuming} (${resumable})`,
    ];
    const account = {
      ...summary,
      test,
      ...saved,
      report: page?.file,
      previousReport: page?.previous,
      checkpoint: resumable,
    };
    console.log(json ? JSON.stringify(account) : lines.filter(Boolean).join('\n'));
    if (missed) process.exitCode = 3;
  });
}

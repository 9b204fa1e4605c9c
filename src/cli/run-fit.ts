import { readdir } from 'node:fs/promises';
import { basename, join, resolve } from 'node:path';
import { fitOn } from '../api/fit.ts';
import { report as reportOf } from '../api/report.ts';
import { missesTolerance } from '../api/tolerance.ts';
import { InputError } from '../core/errors.ts';
import { counted } from '../core/words.ts';
import { CheckpointFile } from '../node/checkpoint.ts';
import { modelText, readModel } from '../node/model-file.ts';
import { describeSaved, destination, isStream, stemOf } from '../node/output.ts';
import { nodePlatform } from '../node/platform.ts';
import { readTable, readTestImages } from '../node/read-table.ts';
import type { FitSettings } from '../options/fit.ts';
import { checkOptions, type ValuesOf } from '../options/option.ts';
import { type ReadOptions, splitReadOptions } from '../options/read.ts';
import { fitFileOptions } from '../options/run.ts';
import { withProgress } from './progress.ts';
import { interruptible } from './signals.ts';
import { errorLines, summaryLines } from './summary.ts';

export type FitFlags = FitSettings & ReadOptions & ValuesOf<typeof fitFileOptions>;

async function imageFiles(folder: string): Promise<string[]> {
  const names = await readdir(folder).catch(() => []);
  return names.filter((name) => name.includes('-ubyte')).map((name) => join(folder, name));
}

/** Everything that the run will write, checked before any work. */
async function outputsOf(path: string, { out, report, from, resume, checkpointEvery }: FitFlags) {
  checkOptions(fitFileOptions, { checkpointEvery });
  const inputs = [path, ...(await imageFiles(path)), ...(from === undefined ? [] : [from])];
  const usual = path === '-' ? 'model.json' : `${stemOf(path)}.model.json`;
  const file = out ?? usual;
  if (report !== undefined && resolve(report) === resolve(file))
    throw new InputError(`The report and the model would both be ${file}. Give --report another name.`);
  return {
    model: await destination(file, { named: out !== undefined, inputs }),
    page: report === undefined ? undefined : await destination(report, { named: true, inputs }),
    checkpoint: new CheckpointFile(`${isStream(file) ? usual : file}.checkpoint`, {
      resume,
      every: checkpointEvery,
      onNote: console.error,
    }),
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
    const saved = await outputs.model.save(modelText(model), !missed && !signal.aborted);
    const resumable = checkpoint.finish(summary) ? checkpoint.path : undefined;

    // These two can take longer than someone who pressed Ctrl-C will wait.
    const test = signal.aborted ? undefined : testImages && model.evaluate(testImages);
    const title = path === '-' ? undefined : basename(path);
    const page = signal.aborted ? undefined : await outputs.page?.save(await reportOf(result, table, { title }));

    const startMoved = from !== undefined && resolve(from) === resolve(saved.file);
    const resuming = startMoved ? `--resume --from ${saved.previous}` : '--resume';
    const lines = [
      ...summaryLines(summary),
      testImages && test && `Test:       ${errorLines(test).join('; ')} (${counted(testImages.rows, 'image')} of t10k)`,
      `Saved:      ${describeSaved(saved)}`,
      outputs.page && `Report:     ${page?.file ?? 'not written, since the run was cancelled'}`,
      resumable && `To go on:   run the same command with ${resuming} (${resumable})`,
    ];
    const account = { ...summary, test, ...saved, report: page?.file, checkpoint: resumable };
    console.log(json ? JSON.stringify(account) : lines.filter(Boolean).join('\n'));
    if (missed) process.exitCode = 3;
  });
}

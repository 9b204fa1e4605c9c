import { pruneOn } from '../api/prune.ts';
import { counted } from '../core/words.ts';
import { modelText, readModel } from '../node/model-file.ts';
import { describeSaved, destination, stemOf } from '../node/output.ts';
import { nodePlatform } from '../node/platform.ts';
import { readTable } from '../node/read-table.ts';
import type { PruneSettings } from '../options/prune.ts';
import { type ReadOptions, splitReadOptions } from '../options/read.ts';
import { isFinished } from './finished.ts';
import { withProgress } from './progress.ts';
import { interruptible } from './signals.ts';
import { errorLines, summaryLines } from './summary.ts';

export type PruneFlags = PruneSettings & ReadOptions & { readonly out?: string; readonly json?: boolean };

export async function runPrune(modelPath: string, dataPath: string, flags: PruneFlags): Promise<void> {
  const [reading, { out, json, ...settings }] = splitReadOptions(flags);
  const file = out ?? `${stemOf(modelPath)}.pruned.json`;
  const output = await destination(file, { named: out !== undefined, inputs: [modelPath, dataPath] });
  const [given, table] = [await readModel(modelPath), await readTable(dataPath, reading)];
  await interruptible(async (signal) => {
    const { model, summary } = await withProgress((onProgress) =>
      pruneOn(nodePlatform, given, table, { ...settings, signal, onProgress }),
    );
    const missed = summary.stop === 'tolerance-not-met';
    const saved = await output.save(modelText(model), !missed && isFinished(summary, signal));
    const { weights, errors } = summary.before;
    const lines = [
      ...summaryLines(summary),
      `Before:     ${counted(weights, 'weight')}; ${errorLines(errors, summary.relative).join('; ')}`,
      `Saved:      ${describeSaved(saved)}`,
    ];
    console.log(json ? JSON.stringify({ ...summary, ...saved }) : lines.join('\n'));
    if (missed) process.exitCode = 3;
  });
}

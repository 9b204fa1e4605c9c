/** A first fit of kernel units to a sample of the rows. It learns the transforms, and shows the gross outliers. */

import { joined } from '../core/arrays.ts';
import { evenSample } from '../core/scattered.ts';
import type { Dataset } from '../data/dataset.ts';
import { type Examples, encode, rowsOfExamples } from '../data/encode.ts';
import type { Encoding, NumberTarget } from '../data/encoding.ts';
import { featureSpans } from '../data/spans.ts';
import { norm } from '../linalg/vector.ts';
import type { ProfileName } from '../network/profiles.ts';
import { kernelProblem } from '../training/kernel/columns.ts';
import { Posterior } from '../training/kernel/evidence.ts';
import {
  type KernelProblem,
  LOG_SHIFT,
  POWER,
  placesIn,
  priorsOf,
  rowsOfProblem,
  settingsAt,
  settingsFrom,
  type Tuning,
  tuningOf,
  withinBounds,
} from '../training/kernel/problem.ts';
import { type Tuned, tuneTask, tuningWork, valueAt } from '../training/kernel/tune.ts';
import { centred } from '../training/kernel/warp.ts';
import { isFaint, tuningRowsFor } from './candidates/kernels.ts';
import { policy } from './policy.ts';
import type { Run } from './run.ts';
import { mergedExamples, rawNoiseOf } from './sample.ts';
import { spansOf } from './spans.ts';
import type { Sample } from './study.ts';
import { componentsOf } from './targets.ts';
import { simplified, transformOf, warpable, withTransform } from './transforms.ts';

export interface Pilot {
  /** With the transforms, and scaled. */
  readonly encoding: Encoding;
  readonly profile: ProfileName;
  readonly tuning: Tuning;
  /** The leave-one-out error without transforms, as a share of a constant's. */
  readonly error: number;
  /** The log evidence for each row that Matérn units have over Gaussian ones, if they were compared. */
  readonly roughness?: number;
}

/** With the columns as they stand, or as they are forced to be. */
interface Plain {
  readonly data: Dataset;
  readonly problem: KernelProblem;
  readonly tuned: Tuned;
}

export class PilotStudy {
  readonly spans: ReturnType<typeof featureSpans>;
  private readonly rows: Examples;
  private readonly sample: Int32Array;

  /** The encoding's transforms are kept. */
  constructor(
    private readonly run: Run,
    readonly given: Sample,
    private readonly work: number,
  ) {
    const { encoding, examples, splitter } = given;
    const { readings } = splitter.layout;
    const all = readings ? mergedExamples(examples, readings) : examples;
    this.spans = spansOf(given);
    this.rows = rowsOfExamples(all, evenSample(all.rows, tuningRowsFor(all.rows, featureSpans(encoding).length, work)));
    this.sample = evenSample(this.rows.rows, run.sampled(policy.kernel.pilotRows));
  }

  /** Whether the inputs are few enough. */
  get isAffordable(): boolean {
    const { length } = this.spans;
    return (
      length > 0 &&
      2 * policy.kernel.tuningSteps.usual * tuningWork(this.sample.length, length) <
        Math.max(this.work, policy.budget.table) / policy.allocator.cheap &&
      length < 2 * this.sample.length + 8
    );
  }

  private async best(
    jobs: readonly { problem: KernelProblem; start: Float64Array }[],
  ): Promise<{ problem: KernelProblem; tuned: Tuned }[]> {
    const inputs = jobs.map((job) => ({ ...job, steps: this.run.sampled(policy.kernel.tuningSteps.most) }));
    const all = await this.run.context.pool.map(tuneTask, inputs, ({ work }) =>
      this.run.report('Learning the transforms', work),
    );
    return all
      .map((tuned, at) => ({ problem: jobs[at].problem, tuned }))
      .sort((a, b) => a.tuned.value - b.tuned.value || 0);
  }

  private problemOn(rows: Examples) {
    const { encoding } = this.given;
    const whole = encode(encoding, rows, { relative: this.run.recipe.relative });
    const leading =
      encoding.output.task === 'regress' ? componentsOf(whole)?.slice(0, policy.targets.pilotComponents) : undefined;
    const problem = kernelProblem('gaussian', whole, this.spans, rawNoiseOf(whole, 1));
    const varying = problem.targets.filter(({ values }) => values.some((value) => value !== values[0]));
    return {
      data: whole,
      problem: { ...problem, targets: leading?.map(({ scores }) => ({ values: scores })) ?? varying },
    };
  }

  async plain(): Promise<Plain> {
    const { data, problem } = this.problemOn(rowsOfExamples(this.rows, this.sample));
    const starts = policy.kernel.starts;
    const [{ tuned }] = await this.best(
      starts.slice(0, this.run.sampled(starts.length)).map((start) => ({ problem, start: settingsAt(problem, start) })),
    );
    return { data, problem, tuned };
  }

  /** The columns whose transforms may be learnt, for each span and each target. */
  private warpables(problem: KernelProblem, bendsTargets: boolean) {
    const { encoding } = this.given;
    const { inputs, output } = encoding;
    const byInput = this.spans.map(({ input, marksGaps }) => {
      const column = inputs[input];
      if (column.kind !== 'number' || marksGaps || column.transform || column.date) return undefined;
      return warpable(
        Float64Array.from(this.rows.inputs[input], (value) => (Number.isNaN(value) ? column.fill : value)),
        column,
      );
    });
    const isWhole =
      bendsTargets &&
      output.task === 'regress' &&
      output.targets.length === problem.targets.length &&
      output.targets.length <= policy.targets.mostApart;
    // The likelihood of a transform is that of a density, which values that are often equal do not have.
    const byTarget = isWhole
      ? output.targets.map((column, j) =>
          column.transform
            ? undefined
            : warpable(
                Float64Array.from(this.rows.targets[j]),
                column,
                Math.min(this.rows.rows, policy.sample.linear) / 2,
              ),
        )
      : [];
    return { byInput, byTarget };
  }

  /** With no transforms but those that were asked for. */
  unchanged({ problem, tuned }: Plain): Pilot {
    const spread = norm(joined(problem.targets.map(({ values }) => centred(values.slice()))));
    const error = norm(joined(tuned.leftOut)) / spread || 1;
    return {
      error,
      encoding: this.given.encoding,
      profile: problem.profile,
      tuning: tuningOf(problem, tuned.settings),
    };
  }

  async learn(plain: Plain, bendsTargets = true): Promise<Pilot> {
    const { encoding, examples } = this.given;
    const kept = this.unchanged(plain);
    if (this.run.recipe.transform === 'none' || this.sample.length < policy.outliers.fewestRows) return kept;
    const base = this.problemOn(this.rows).problem;
    const { byInput, byTarget } = this.warpables(base, bendsTargets);
    if (![...byInput, ...byTarget].some(Boolean)) return kept;
    const relative = this.run.recipe.relative && byTarget[0] ? base.noises[1] : base.noises[0];
    const whole = {
      ...base,
      inputs: base.inputs.map((column, at) => ({ ...column, ...byInput[at] })),
      targets: base.targets.map((column, j) => byTarget[j] ?? column),
      noises: byTarget.length === 1 && byTarget[0] ? base.noises.with(1, relative) : base.noises,
    };
    let problem = rowsOfProblem(whole, this.sample);
    const straight = settingsFrom(problem, kept.tuning);
    const starts = [straight, settingsAt(problem, policy.transforms.logStart)];
    let [{ tuned }] = await this.best(starts.map((start) => ({ problem, start })));
    const rough = { ...problem, profile: 'matern' } as const;
    const [{ tuned: rougher }] = await this.best([{ problem: rough, start: tuned.settings }]);
    const roughness = (tuned.value - rougher.value) / this.sample.length / problem.targets.length;
    if (roughness > 0) [problem, tuned] = [rough, rougher];
    // Under heavy noise a target's transform only reshapes that noise, and the fit would then miss its mean.
    const { targets } = new Posterior(problem, tuned.settings);
    const isMostlyNoise = tuned.leftOut.every((misses, j) => norm(misses) > policy.noise.heavy * norm(targets[j]));
    if (isMostlyNoise && byTarget.some(Boolean) && !this.run.recipe.relative) return this.learn(plain, false);
    const gain = (valueAt({ ...problem, profile: 'gaussian' }, straight) - tuned.value) / problem.targets.length;
    // Transforms double the settings that chance can use.
    const isChance = isFaint((plain.tuned.value - gain) / 2, this.sample.length, this.spans.length);
    if (!(gain > policy.kernel.clearEvidence * this.sample.length) || isChance) return { ...kept, roughness };
    if (this.sample.length < this.rows.rows)
      [{ problem, tuned }] = await this.best([
        { problem: { ...whole, profile: problem.profile }, start: tuned.settings },
      ]);

    const at = placesIn(problem);
    const places = [
      ...byInput.map((own, j) => [own, at.input(j)] as const),
      ...byTarget.map((own, j) => [own, at.target(j)] as const),
    ];
    const settings = withinBounds(
      simplified(
        tuned,
        places.flatMap(([own, from]) => (own ? [[own, from] as const] : [])),
      ),
      priorsOf(problem),
    );
    const transforms = places.map(
      ([own, from]) => own && transformOf(own, settings[from + POWER], settings[from + LOG_SHIFT]),
    );
    const inputs = encoding.inputs.map((column, input) => {
      const transform = transforms[this.spans.findIndex((span) => span.input === input)];
      return transform && column.kind === 'number'
        ? withTransform(column, transform, examples.inputs[input], examples.weights)
        : column;
    });
    const { output } = encoding;
    const targetsOf = (targets: readonly NumberTarget[]) =>
      targets.map((column, j) => {
        const transform = transforms[byInput.length + j];
        return transform ? withTransform(column, transform, examples.targets[j], examples.weights) : column;
      });
    return {
      ...kept,
      roughness,
      encoding: {
        inputs,
        output: output.task === 'regress' ? { ...output, targets: targetsOf(output.targets) } : output,
      },
      profile: problem.profile,
      tuning: tuningOf(problem, settings),
    };
  }
}

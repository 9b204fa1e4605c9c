/** Gives more work to the candidates that are promising, until the judge has enough to go on. */

import { sum } from '../core/arrays.ts';
import { subset } from '../data/dataset.ts';
import { weightedErrors } from '../data/measures.ts';
import type { Candidate, Findings } from './candidates/candidate.ts';
import type { Proposal } from './candidates/propose.ts';
import { heldIn } from './depths.ts';
import { policy } from './policy.ts';
import { hasPattern } from './residuals.ts';
import type { Selection, Trials } from './trials.ts';

export class Allocator {
  /** Nothing until a fold is finished. */
  private selection?: Selection;
  private alive: Candidate[] = [];
  /** Those that have yet to enter. */
  private readonly waves: number[];
  /** See `Findings`. */
  leavesPattern = true;

  constructor(
    private readonly trials: Trials,
    private readonly proposal: Proposal,
  ) {
    this.waves = [...new Set(proposal.candidates.map(({ wave }) => wave))].sort();
  }

  private depthOf = (candidate: Candidate) => this.trials.fitsOf(candidate).length;
  private hasFits = (own: readonly Candidate[], depth = 1) => own.some((candidate) => this.depthOf(candidate) >= depth);

  private entering(wave: number): Candidate[] {
    const [{ candidates }, { study }] = [this.proposal, this.trials];
    const waiting = candidates.filter((own) => own.wave === wave);
    if (!this.selection) return waiting.filter(({ follows }) => !follows);
    const { error, errorRatios } = this.selection;
    // A quick fit is content with kernel units that fit closely, or that leave plain noise.
    const isContent = this.proposal.kernel && (error < policy.noise.nearlyClean || !this.leavesPattern);
    if (study.run.isQuick && !study.hidden && !study.run.recipe.activation && isContent) return [];
    const defaultRatio = [...errorRatios].find(([{ isDefault }]) => isDefault)?.[1];
    const findings: Findings = { error, defaultRatio, leavesPattern: this.leavesPattern };
    // Of candidates that follow others, only the best placed goes on.
    const leads = candidates.map(({ follows }) => (follows && errorRatios.get(follows)) ?? Infinity);
    const isNear = (lead?: Candidate) =>
      !lead || (errorRatios.get(lead) ?? Infinity) <= Math.min(policy.judge.outclassed ** 2, ...leads);
    return waiting.filter((own) => (own.suits?.(findings) ?? true) && isNear(own.follows));
  }

  private isCheap = ({ work }: Candidate) =>
    work * this.trials.study.depths.wanted <= this.trials.study.work / policy.allocator.cheap;

  /** Takes the cheap candidates through every fold, but for those that the first has shown to be hopeless. */
  private async finishCheap(): Promise<void> {
    const [{ trials }, { constant, linear }] = [this, this.proposal];
    const { wanted, evidence } = trials.study.depths;
    const { errorRatios } = trials.select(this.alive, 1);
    const { outclassed } = policy.judge;
    // A few rows may all be hard for one candidate.
    const hopeless =
      outclassed * Math.max(outclassed, policy.allocator.hopeless * (policy.allocator.hopelessRows / evidence[0]) ** 2);
    this.alive = this.alive.filter(
      (own) => own.isDefault || [constant, linear].includes(own) || (errorRatios.get(own) ?? Infinity) < hopeless,
    );
    await trials.extend([...this.alive, linear].filter(this.isCheap), () => wanted);
  }

  /** Its candidates go through the first fold, and those of the first wave through all if they are cheap. */
  private async tryWave(wave: number): Promise<void> {
    const { trials, depthOf, hasFits } = this;
    const [{ study }, { constant, linear, kernel }] = [trials, this.proposal];
    const [{ wanted }, entering] = [study.depths, this.entering(wave)];
    if (entering.length === 0) return;
    await trials.extend([...entering, constant, linear], (own) =>
      own === constant || (wave === 0 && own.isDefault && this.isCheap(own)) ? wanted : 1,
    );
    const areSuperseded = entering.some((own) => depthOf(own) > 0 && own.supersedes?.(this.selection?.error ?? 0));
    this.alive = [...(areSuperseded ? [] : this.alive), ...entering];
    if (!hasFits(this.alive) || !hasFits([constant])) return;
    if (wave === 0 && wanted > 1) await this.finishCheap();
    const depth = wave === 0 ? Math.min(...this.alive.map((own) => depthOf(own) || wanted)) : 1;
    const selection = trials.select(this.alive, depth);
    [this.selection, study.account.error] = [selection, selection.error];
    if (wave === 0 && kernel) {
      const held = subset(study.data, heldIn(study.folds.slice(0, depth)).rows);
      const areTooFew = held.rows < policy.judge.fewestRows;
      this.leavesPattern = areTooFew || hasPattern(held, weightedErrors(selection.outputs, held, study.classifies));
    }
    // Rough units that lead have found one.
    this.leavesPattern ||= this.alive.some((own) => own.isSmooth === false && selection.errorRatios.get(own) === 1);
    study.show('Comparing candidates', trials.fitsOf(selection.chosen[0].candidate)[0].member);
  }

  /** Tries the waves up to this one. */
  async enter(lastWave = Infinity): Promise<Selection | undefined> {
    while (this.waves[0] <= lastWave) {
      const [wave] = this.waves.splice(0, 1);
      const early = this.proposal.candidates.filter(({ startsEarly }) => startsEarly);
      await Promise.all([this.tryWave(wave), wave === 0 && this.trials.extend(early, () => 1)]);
    }
    return this.selection;
  }

  /** Drops those that the first `depth` folds have put out of reach. */
  private narrow({ chosen, errorRatios, contenders, depth }: Selection): void {
    const [{ study }, { depthOf }] = [this.trials, this];
    const { evidence, wanted } = study.depths;
    const isChosen = (candidate: Candidate) => chosen.some((own) => own.candidate === candidate);
    const errorRatio = (candidate: Candidate) => errorRatios.get(candidate) ?? Infinity;
    // On few rows, chance alone can make an error this many times as large.
    const margin = policy.judge.outclassed ** Math.min(1, Math.sqrt(policy.judge.fewestRows / evidence[depth - 1]));
    const open = this.alive.filter((own) => !isChosen(own) && depthOf(own) < wanted);
    // Each must leave room for the fits to every row.
    const room =
      study.work / policy.allocator.trials -
      study.account.spent -
      sum(chosen.map(({ candidate }) => (depthOf(candidate) > depth ? 0 : candidate.work)));
    const near = open
      .filter((own) => contenders.has(own) && errorRatio(own) < margin)
      .sort((a, b) => errorRatio(a) - errorRatio(b));
    const runnersUp = near
      .slice(0, policy.allocator.runnersUp)
      .filter((_, at) => sum(near.slice(0, at + 1).map(({ work }) => work)) < room);
    this.alive = this.alive.filter(
      (own) => !open.includes(own) || runnersUp.includes(own) || (own.isDefault && errorRatio(own) < margin ** 2),
    );
  }

  /** Tries the remaining waves, and then more folds while they are wanted and affordable. */
  async decide(): Promise<Selection | undefined> {
    const { trials, depthOf } = this;
    const { study } = trials;
    const { wanted, needed } = study.depths;
    let selection = study.folds.length > 0 ? await this.enter() : undefined;
    if (!selection) return undefined;
    for (let depth = 1; ; depth++) {
      if (depth > 1 || selection.depth > 1) selection = trials.select(this.alive, depth);
      this.narrow(selection);
      const next = sum(this.alive.map((own) => (depthOf(own) > depth ? 0 : own.work)));
      const isAffordable = study.account.spent + next <= study.work / policy.allocator.extraFolds || next === 0;
      if (depth >= wanted || study.run.interruption || (depth >= needed && !isAffordable)) break;
      await trials.extend([...this.alive, this.proposal.linear], () => depth + 1);
      if (!this.hasFits(this.alive, depth + 1)) break;
    }
    // If the expensive candidates have lost, the others are judged on all that they have been through.
    const depth = Math.min(...selection.chosen.map(({ candidate }) => depthOf(candidate)));
    return depth > selection.depth ? trials.select(this.alive, depth) : selection;
  }
}

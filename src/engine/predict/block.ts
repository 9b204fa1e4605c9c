/** The forward pass of a model's members over one block of rows. */

import type { Stage, WindowStage } from '../../network/stages.ts';
import { unitsProgram } from '../kernel/kernels.ts';
import { planKernelUnits, planProducts, productProgram, type Site } from './basis.ts';
import { activationProgram, blockRows, type Taking, unitProgram, unitsTaken } from './kernels.ts';
import type { Layout } from './layout.ts';

/** What a multiply-add costs in a unit taken alone, which loads every operand, beside one in units taken together. */
const COST_ALONE = 1.5;

/** Units from `first` on, and the places in their window where any has a weight. */
interface Group {
  readonly taking: Taking;
  readonly first: number;
  readonly places: readonly number[];
}

function groupsOf({ units, window, kind }: WindowStage): Group[] {
  function group(taking: Taking, first: number): Group {
    const own = units.slice(first, first + unitsTaken(taking));
    const places: number[] = [];
    for (let i = 0; i < window.length; i++) if (own.some(({ weights }) => weights[i] !== 0)) places.push(i);
    return { taking, first, places };
  }
  const size = unitsTaken('together');
  const groups: Group[] = [];
  for (let first = 0; first < units.length; first += size) {
    const own = units.slice(first, first + size);
    const alone = own.map((_, i) => group(kind === 'max' ? 'largest' : 'alone', first + i));
    const costAlone = COST_ALONE * alone.reduce((count, { places }) => count + places.length, 0);
    const together = own.length === size && own.every(({ channel }) => channel === 0) && group('together', first);
    groups.push(...(together && size * together.places.length < costAlone ? [together] : alone));
  }
  return groups;
}

/** Lays out the records that `unitProgram` runs. */
function planRecords(layout: Layout, { units, window }: WindowStage, groups: readonly Group[], strip: number) {
  const size = unitsTaken(groups[0].taking);
  const entries = groups.reduce((count, { places }) => count + 1 + places.length, 0);
  return layout.table(entries * (1 + size), (numbers, integers) => {
    let cell = 0;
    for (const { first, places } of groups) {
      integers.set([places.length * (1 + size) * 8, first * strip], 2 * cell++);
      for (let i = 0; i < size; i++) numbers[cell++] = units[first + i].bias;
      for (const place of places) {
        integers[2 * cell++] = (units[first].channel + window[place]) * strip;
        for (let i = 0; i < size; i++) numbers[cell++] = units[first + i].weights[place];
      }
    }
  });
}

/** Works on the first `bytes` of each strip. */
export type Step = (bytes: number) => void;
export type PlannedStep = (memory: WebAssembly.Memory) => Step;

function planWindows(layout: Layout, stage: WindowStage, { inputs, outputs, strip }: Site): PlannedStep[] {
  const pixels = layout.table(stage.from.length, (_, integers) => {
    for (const [pixel, from] of stage.from.entries())
      integers.set([inputs + from * strip, outputs + stage.to[pixel] * strip], 2 * pixel);
  });
  const groups = groupsOf(stage);
  const steps = [...new Set(groups.map(({ taking }) => taking))].map((taking): PlannedStep => {
    const own = groups.filter((group) => group.taking === taking);
    const records = planRecords(layout, stage, own, strip);
    return (memory) => unitProgram(taking)(memory).run.bind(null, pixels.at, pixels.end, records.at, records.end);
  });
  if (stage.activation !== 'linear')
    steps.push((memory) =>
      activationProgram(stage.activation)(memory).run.bind(null, outputs, outputs + stage.size * strip),
    );
  return steps;
}

function planStage(layout: Layout, stage: Stage, site: Site): PlannedStep[] {
  const { outputs, strip } = site;
  if (stage.kind === 'kernel') {
    const { at, end } = planKernelUnits(layout, stage, site);
    return [(memory) => unitsProgram(stage.profile)(memory).run.bind(null, at, end, outputs, strip, stage.size, 0)];
  }
  if (stage.kind !== 'product') return planWindows(layout, stage, site);
  const { at, end, termBytes } = planProducts(layout, stage, site);
  return [(memory) => productProgram()(memory).run.bind(null, at, end, termBytes, outputs, strip)];
}

/** The steps of one member, and where its inputs and then each stage's values lie. */
export function planMember(layout: Layout, stages: readonly Stage[], inputs: number) {
  const [values, strip] = [[inputs], blockRows() * 8];
  const steps = stages.flatMap((stage) => {
    const site = { inputs: values[values.length - 1], outputs: layout.reserve(stage.size, strip), strip };
    values.push(site.outputs);
    return planStage(layout, stage, site);
  });
  return { values, steps };
}

/** What `optimize` found, in plain words. */
import type { Optimum, Solution } from '../api/optimize.ts';
import { figure, percent, quoted } from '../core/words.ts';
import { labelled } from './summary.ts';

const DIGITS = 6;
const shown = (value: number | string) => (typeof value === 'number' ? figure(value, DIGITS) : quoted(value));

function solutionLines({ inputs, outputs, intervals }: Solution, level: number): string[] {
  const outputLines = Object.entries(outputs).map(([name, value]) => {
    const ends = intervals?.[name];
    const interval = ends ? ` (${percent(level)} interval: ${shown(ends.low)} to ${shown(ends.high)})` : '';
    return `${quoted(name)} = ${shown(value)}${interval}`;
  });
  const inputLines = Object.entries(inputs).map(([name, value]) => `${quoted(name)} = ${shown(value)}`);
  return [...labelled('Inputs', inputLines), ...labelled('Outputs', outputLines)];
}

export function optimumLines({ solutions, level, notes }: Optimum): string[] {
  const heading = (at: number) => (solutions.length > 1 ? [`Solution ${at + 1} of ${solutions.length}`] : []);
  return [
    ...solutions.flatMap((own, at) => [...heading(at), ...solutionLines(own, level)]),
    ...labelled('Notes', notes),
  ];
}

/** What may keep a fit from going on from a saved model's weights. Each obstacle is a phrase about that model. */
import { InputError } from '../core/errors.ts';
import { quoted } from '../core/words.ts';
import type { NumberTarget } from '../data/encoding.ts';
import { describeNumbers } from '../data/learn-encoding.ts';
import type { Prepared } from '../data/prepare.ts';
import { coversRange } from '../data/transform.ts';
import type { Member } from '../network/network.ts';

export function obstacleTo(start: readonly Member[], { encoding: { inputs, output }, examples }: Prepared) {
  const basis = start.find(({ network }) => network.basis)?.network.basis;
  if (basis) return `has a ${basis.kind} layer, which is solved for and not trained`;
  const values = [...examples.inputs, ...examples.targets];
  const outgrown = [...inputs, ...(output.task === 'regress' ? output.targets : [])].find((column, at) => {
    const { transform, atLeast } = column as Partial<NumberTarget>;
    const range = transform || atLeast === 0 ? describeNumbers(values[at]) : undefined;
    return range && (transform ? !coversRange(transform, range) : range.min < 0);
  });
  return (
    outgrown && `cannot take the new values of ${quoted(outgrown.name)}, which lie beyond its transform or its sign`
  );
}

/** For a `trainer` of one network of units, from the model's own features to its own outputs. */
export function checkOneNetwork(start: readonly Member[], prepared: Prepared, trainer: string): void {
  const [{ mix, plain }] = start;
  const obstacle =
    (start.length > 1 && `averages ${start.length}`) ||
    obstacleTo(start, prepared) ||
    (mix && "mixes its network's outputs to give the targets") ||
    (plain && 'has transforms of the inputs that its network does not read');
  if (obstacle)
    throw new InputError(
      `${trainer} trains one ordinary network, and the model ${obstacle}. Leave out --from to fit a new one.`,
    );
}

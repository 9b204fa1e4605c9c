import { Model } from '../../src/api/model.ts';
import { Random } from '../../src/core/random.ts';
import { denseNetwork } from '../../src/network/network.ts';
import { times } from './cli.ts';
import { modelOf } from './export-models.ts';

/** A model that is exactly a polynomial of its raw inputs. Each target maps terms, such as "a a b", to their factors. */
export function polynomialModel(ranges, targets) {
  const names = Object.keys(ranges);
  const inputs = names.map((name) => {
    const [min, max] = ranges[name];
    if (typeof min === 'string') return { kind: 'category', name, categories: ranges[name] };
    return { kind: 'number', name, min, max, centre: 0, scale: 1, fill: (min + max) / 2, indicator: false };
  });
  const features = inputs.flatMap(({ name, categories }) => categories ?? name);
  const terms = [...new Set(Object.values(targets).flatMap(Object.keys))].filter(Boolean);
  const basis = { kind: 'polynomial', terms: terms.map((term) => term.split(' ').map((own) => features.indexOf(own))) };
  const weights = Float64Array.from(
    Object.values(targets).flatMap((own) => [...terms, ''].map((term) => own[term] ?? 0)),
  );
  const output = {
    task: 'regress',
    targets: Object.keys(targets).map((name) => ({ name, min: -1, max: 1, centre: 0, scale: 1 })),
  };
  const network = { ...denseNetwork([features.length, output.targets.length]), basis };
  return new Model(modelOf({ inputs, output }, [{ network, weights }]).data);
}

/** Rows from a function of a stream of random numbers. */
export function randomRows(count, make, seed = 0) {
  const random = new Random(seed);
  return times(count, () => make(random));
}

export const QUICK = { effort: 'quick', threads: 1 };

import { fit } from '../../src/node/main.ts';
import { times } from './cli.ts';

/** A really fitted model. One target suits transforms and kernel units, and the other a network on the plain inputs. */
export async function defaultFit() {
  const rows = times(90, (i) => {
    const [a, b, gas] = [1 + 99 * ((0.7549 * i) % 1), 1 + 9 * ((0.5698 * i) % 1), i % 2 ? 'air' : 'argon'];
    return { a, b, gas, power: a ** 1.5 * Math.exp(Math.sin(b / 3)) * (1 + (i % 2)), ridge: Math.tanh(a / 20 - b / 2) };
  });
  return (await fit(rows, { target: ['power', 'ridge'], threads: 1 })).model;
}

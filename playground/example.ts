import { indices } from '../src/core/arrays.ts';
import { Random } from '../src/core/random.ts';

/** A made-up test of a pump, for those who have no table to hand. */
export function exampleFile(): File {
  const random = new Random(1);
  const lines = Array.from(indices(90), (row) => {
    const [speed, flow, isOpen] = [random.uniform(1200, 3000), random.uniform(2, 30), row % 2 === 0];
    const duty = flow / (speed / (isOpen ? 110 : 130));
    const efficiency = (isOpen ? 68 : 78) * duty * Math.exp(1 - duty) * (speed / 3000) ** 0.15 + 0.8 * random.normal();
    return [speed.toFixed(0), flow.toFixed(1), isOpen ? 'open' : 'closed', efficiency.toFixed(1)].join();
  });
  return new File([['speed (rpm),flow (m³/h),impeller,efficiency (%)', ...lines].join('\n')], 'pump.csv');
}

// The simulated tables that the guides use, by file name.
import { Random } from '../src/core/random.ts';

const steps = (first: number, last: number, step: number) =>
  Array.from({ length: Math.round((last - first) / step) + 1 }, (_, index) => first + index * step);
const lines = (rows: readonly unknown[][], separator = ',') => rows.map((row) => `${row.join(separator)}\n`).join('');

/** A pressure bridge whose offset and span drift with temperature, read by a 16-bit converter. */
function sensorTables() {
  const random = new Random(1);
  const row = (kpa: number, celsius: number) => {
    const [load, warmth] = [kpa / 500, (celsius - 25) / 60];
    const span = 48_000 * (1 - 0.13 * warmth + 0.025 * warmth ** 2);
    const counts = 6000 + 900 * warmth + 350 * warmth ** 2 + (span * Math.tanh(0.6 * load)) / 0.6;
    return [Math.round(counts + 8 * random.normal()), (celsius + 0.05 * random.normal()).toFixed(2), kpa];
  };
  const header = ['counts', 'temp_c', 'pressure_kpa'];
  const calibration = steps(-20, 80, 20).flatMap((celsius) =>
    steps(0, 500, 50).flatMap((kpa) => steps(1, 3, 1).map(() => row(kpa, celsius))),
  );
  const check = steps(1, 200, 1).map(() => row(Math.round(random.uniform(5, 495)), random.uniform(-19, 79)));
  return { 'sensor.csv': lines([header, ...calibration]), 'sensor-check.csv': lines([header, ...check]) };
}

/** An engine's volumetric efficiency in per cent, laid out as it would be printed. */
function engineMap() {
  const efficiency = (rpm: number, kpa: number) =>
    (62 + 30 * Math.exp(-(((rpm - 3600 - 8 * kpa) / 2400) ** 2))) * (1 - 0.75 * Math.exp(-kpa / 28));
  const pressures = steps(20, 100, 5);
  const rows = steps(800, 6800, 250).map((rpm) => [rpm, ...pressures.map((kpa) => efficiency(rpm, kpa).toFixed(2))]);
  return lines([['rpm \\ kpa', ...pressures], ...rows]);
}

/** An injection moulder's log, as a spreadsheet with decimal commas would save it. */
function mouldingLog() {
  const random = new Random(2);
  const rows = steps(1001, 1300, 1).map((id) => {
    const [melt, pressure, resin] = [random.uniform(200, 260), random.uniform(40, 120), ['PP', 'ABS'][random.below(2)]];
    const viscosity = (resin === 'PP' ? 0.9 : 1.1) * (0.75 + Math.exp((200 - melt) / 14));
    const flow = Math.log(pressure / 75 / viscosity) + 0.03 * random.normal();
    const measured = (value: number) => (random.below(70) === 0 ? '' : value.toFixed(1).replace('.', ','));
    const verdict = flow < -0.3 ? 'short' : flow > 0.3 ? 'flash' : 'good';
    return [id, measured(melt), measured(pressure), resin, verdict];
  });
  const header = ['part_id', 'melt_c', 'pressure_mpa', 'resin', 'verdict'];
  return lines([['Moulding log, press 4 (simulated)'], [], header, ...rows], ';');
}

/** A plateau with one narrow notch, as in section 3.2.3 of Gui's thesis, on fewer rows. */
const notch = () =>
  lines([
    ['x', 'y'],
    ...steps(0.005, 4.095, 0.01).map((x) => [x.toFixed(3), Number((x > 1 && x < 2) || (x > 2.1 && x < 3.1))]),
  ]);

export const guideTables = (): Record<string, string> => ({
  ...sensorTables(),
  'engine.csv': engineMap(),
  'moulding.csv': mouldingLog(),
  'notch.csv': notch(),
});

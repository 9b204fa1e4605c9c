// Stands in for an expensive simulation: an aluminium heat sink with a base of 100 × 100 mm, shedding 20 W in still air.
// It reads runs as CSV, and prints each with its rise in temperature (K) and its mass (g).
import { readFileSync } from 'node:fs';

const [SIDE, BASE, POWER] = [0.1, 0.004, 20];
const AIR = { conductivity: 0.027, buoyancy: 7.5e7 };
const METAL = { conductivity: 200, density: 2700 };

function simulate(fins, height, thickness) {
  const gap = (SIDE - fins * thickness) / (fins - 1);
  let rise = 50;
  for (let step = 0; step < 100; step++) {
    // Natural convection between vertical plates, after Bar-Cohen and Rohsenow.
    const elenbaas = (AIR.buoyancy * rise * gap ** 4) / SIDE;
    const transfer = AIR.conductivity / gap / Math.sqrt(576 / elenbaas ** 2 + 2.873 / Math.sqrt(elenbaas));
    const reach = height * Math.sqrt((2 * transfer) / (METAL.conductivity * thickness));
    const area = SIDE * (SIDE + (2 * fins * height * Math.tanh(reach)) / reach);
    rise = Math.sqrt((rise * POWER) / (transfer * area));
  }
  return [rise, 1000 * METAL.density * SIDE * (SIDE * BASE + fins * height * thickness)];
}

const [, ...runs] = readFileSync(0, 'utf8').trim().split(/\r?\n/);
for (const run of runs) {
  const [fins, height, thickness] = run.split(',').map(Number);
  const results = simulate(fins, height / 1000, thickness / 1000);
  console.log([run, ...results.map((value) => value.toFixed(3))].join());
}

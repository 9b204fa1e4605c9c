// Lets a Python peer call the functions of optima.ts: a line of [name, point] in, a line with the value out.
import { createInterface } from 'node:readline';
import { optima } from '../support/optima.ts';

for await (const line of createInterface({ input: process.stdin })) {
  const [name, point] = JSON.parse(line);
  console.log(optima[name].f(point));
}

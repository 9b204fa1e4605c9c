import * as v from 'valibot';
import { choice, numberWhere, text, toggle } from '../options/option.ts';
import { byName } from '../options/surrogate.ts';
import { exportLanguages } from './registry.ts';

export const NAME = /^[A-Za-z]\w{0,39}$/;

export const exportOptions = {
  to: choice('the language', exportLanguages),
  name: {
    ...text(
      'prefix of the C names, and name of the Fortran module, MATLAB function or ONNX graph (default: model)',
      'NAME',
    ),
    schema: v.pipe(v.string(), v.regex(NAME)),
    expected: 'a letter followed by up to 39 letters, digits or underscores',
  },
  precision: choice('number type of C and ONNX; fixed is 32-bit integers, for C', ['double', 'float', 'fixed']),
  tolerance: numberWhere(
    "for C, the cheapest code within this of the model; 0 for the model itself (default: what is left of the fit's tolerance)",
    'a number of at least 0',
    (value) => value >= 0,
  ),
  scale: byName(
    "with --precision fixed, a column's integer is its value times this (default: chosen)",
    'A=16,T=100',
    v.number(),
  ),
  derivatives: toggle('add a function for the Jacobian'),
  test: toggle('for C, add a function that checks a build against reference values'),
};

import * as v from 'valibot';
import { choice, text, toggle } from '../options/option.ts';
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
  precision: choice('number type of C and ONNX', ['double', 'float']),
  derivatives: toggle('add a function for the Jacobian'),
  test: toggle('for C, add a function that checks a build against reference values'),
};

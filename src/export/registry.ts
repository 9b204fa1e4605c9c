import type { Language } from './language.ts';

/** Each loads on first use, so that a page which only predicts does not carry them. */
export const languages = {
  c: {
    extension: 'c',
    can: ['float', 'derivatives', 'test', 'fixed', 'tolerance'],
    load: () => import('./languages/c.ts'),
  },
  fortran: { extension: 'f90', can: ['derivatives'], load: () => import('./languages/fortran.ts') },
  js: { extension: 'mjs', can: ['derivatives'], load: () => import('./languages/js.ts') },
  python: { extension: 'py', can: ['derivatives'], load: () => import('./languages/python.ts') },
  numpy: { extension: 'py', can: ['derivatives'], load: () => import('./languages/numpy.ts') },
  matlab: { extension: 'm', can: ['derivatives'], load: () => import('./languages/matlab.ts') },
  onnx: { extension: 'onnx', can: ['float'], load: () => import('./languages/onnx.ts') },
  excel: { extension: 'xlsx', load: () => import('./languages/excel.ts') },
  formula: { extension: 'txt', load: () => import('./languages/formula.ts') },
} satisfies Record<string, Language>;

export type ExportLanguage = keyof typeof languages;
export const exportLanguages = Object.keys(languages) as readonly ExportLanguage[];

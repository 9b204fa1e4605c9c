import { STYLE } from '../src/report/style.ts';
import { make } from './dom.ts';
import { showForm } from './form.ts';
import { showResults } from './results.ts';
import { showRun } from './run.ts';

document.head.prepend(make('style', {}, STYLE));
showForm();
showResults();
showRun();

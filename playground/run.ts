/** Fitting the plan, and the bar that starts and stops it. */
import { type FitOptions, fit, type Progress, report } from 'tightfit';
import { byId } from './dom.ts';
import { Live } from './live.ts';
import { nameOf, stemOf } from './names.ts';
import type { Plan } from './plan.ts';
import type { Data } from './reading.ts';
import { type Fit, fitOf, follow, type State, settle, update } from './state.ts';
import { pointAt, reworded } from './words.ts';

/** Plain training cannot choose a size, so this stands in where the user gives none. */
const PLAIN_HIDDEN = 16;
const PLAIN = { method: 'mse', activation: 'tanh', init: 'spread', scaling: 'standard', threads: 1 } as const;
const MOST_KEPT = 20;

const [action, bar, status] = [byId<'button'>('fit'), byId<'progress'>('progress'), byId('status')];

function plainOptions({ options, prepared }: Plan): FitOptions {
  const { target, ignore, categories, task, seed, hidden = PLAIN_HIDDEN } = options;
  const loss = prepared?.encoding.output.task === 'classify' ? 'cross-entropy' : 'squared';
  return { ...PLAIN, target, ignore, categories, task, seed, hidden, loss };
}

/** `outdated` aborts when the form changes, or when the run has ended in any way. */
async function fitted(
  state: State,
  data: Data,
  plan: Plan,
  stop: AbortSignal,
  outdated: AbortSignal,
): Promise<Partial<State>> {
  const signal = AbortSignal.any([stop, outdated]);
  if (!plan.prepared) throw new Error(plan.fault);
  const live = new Live(byId('live'), data, plan.prepared, outdated);
  const onProgress = ({ stage, fraction, snapshot }: Progress) => {
    if (outdated.aborted) return;
    [bar.value, status.textContent] = [fraction, `${stage}…`];
    live.offer(0, snapshot);
  };
  const own = fit(data.table, { ...plan.options, signal, onProgress }).then((result) => {
    live.offer(0, result.model.data);
    if (!outdated.aborted) status.textContent = data.unseen ? 'Waiting for plain training…' : 'Checking the model…';
    return result;
  });
  const [result, plain] = await Promise.all([
    own,
    data.unseen &&
      fit(data.table, { ...plainOptions(plan), signal, onProgress: ({ snapshot }) => live.offer(1, snapshot) }),
  ]);
  outdated.throwIfAborted();
  const { targets, noBetter, stoppedEarly } = result.summary;
  if (stoppedEarly && noBetter.length === targets.length)
    throw new Error('The fit was stopped before it found anything, so there is no model. Press Fit to start again.');
  const { source, reading, fits } = state;
  const made: Fit = {
    name: nameOf(
      [source instanceof File ? stemOf(source.name) : `${source}`, reading.sheet ?? ''],
      targets,
      plan.options,
    ),
    model: result.model,
    report: await report(result, data.table, { title: data.table.source }),
    stoppedEarly: stoppedEarly || plain?.summary.stoppedEarly,
    plain: plain?.model,
  };
  return { run: undefined, fits: new Map([...[...fits].slice(-MOST_KEPT), [plan.key, made]]) };
}

const isDone = (state: State) => fitOf(state) !== undefined && !fitOf(state)?.stoppedEarly;
const canFit = (state: State) => state.plan?.prepared !== undefined && !state.run && !isDone(state);

/** A fit of the same plan that was stopped early gives way. */
function started(state: State): Partial<State> {
  if (!canFit(state)) return {};
  const fits = new Map([...state.fits].filter(([key]) => key !== state.plan?.key));
  return { run: new AbortController(), fits, fault: undefined, tab: 'check' };
}

function statusOf(state: State): string {
  const { source, run, plan, fault, fits } = state;
  if (run) return 'Studying the table…';
  if (fitOf(state)) return isDone(state) ? '' : 'Stopped early. Press Fit for a full run.';
  if (fault ?? plan?.fault) return '';
  if (!plan) return source ? 'Reading…' : '';
  return fits.size > 0 ? 'The settings have changed. Press Fit.' : 'Check the columns, then press Fit.';
}

export function showRun(): void {
  byId('settings').onsubmit = (event) => {
    event.preventDefault();
    update(started);
    byId('results').scrollIntoView({ block: 'nearest' });
  };
  follow(
    (state) => [state.run, state.plan, state.fault, state.source, fitOf(state)],
    (state) => {
      const [{ run }, fault] = [state, state.plan?.fault ?? state.fault];
      // One button that is never disabled keeps the focus.
      action.textContent = run ? 'Stop' : isDone(state) ? 'Fitted' : 'Fit';
      action.ariaDisabled = String(!run && !canFit(state));
      action.onclick = (event) => {
        if (!canFit(state)) event.preventDefault();
        // Neither a double click nor Enter in a field, which clicks this button too, is meant to stop a run.
        if (event.detail === 1 || document.activeElement === action) run?.abort();
      };
      bar.hidden = !run;
      bar.removeAttribute('value');
      status.textContent = statusOf(state);
      byId('fault').textContent = fault ? reworded(fault) : '';
      pointAt(byId('settings'), fault);
    },
  );
  follow(
    ({ run }) => [run],
    (state, signal) => {
      const { run, data, plan } = state;
      if (run && data && plan) settle(signal, fitted(state, data, plan, run.signal, signal));
    },
  );
}

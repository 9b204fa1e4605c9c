import { make } from './dom.ts';
import { pointAt, reworded } from './words.ts';

/** A place for the answer to a tool's latest question. An earlier answer goes at once, and never comes late. */
export class Answer {
  readonly element = make('div', { className: 'answer', ariaLive: 'polite' });
  private asking?: AbortController;

  constructor(private readonly outdated: AbortSignal) {}

  clear(): void {
    this.asking?.abort();
    this.element.replaceChildren();
  }

  async show(work: (signal: AbortSignal) => Promise<Node[]>): Promise<void> {
    this.clear();
    this.asking = new AbortController();
    const signal = AbortSignal.any([this.outdated, this.asking.signal]);
    this.element.append(make('p', { className: 'note' }, 'Working…'));
    const outcome = await work(signal).catch((error: Error) => error);
    if (signal.aborted) return;
    const fault = Array.isArray(outcome) ? undefined : outcome.message;
    this.element.replaceChildren(
      ...(Array.isArray(outcome) ? outcome : [make('p', { className: 'fault' }, reworded(outcome.message))]),
    );
    pointAt(this.element.parentElement as HTMLElement, fault);
  }
}

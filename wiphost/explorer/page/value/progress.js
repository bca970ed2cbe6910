import { button, h, place } from '../dom.js';

// Drawing each of thousands of steps would take longer than the steps do.
const REDRAW_MS = 200;

/** Shows how far a long task has come, lets the user stop it, and shows why it failed. */
export class Progress {
  element = h('div.progress');

  #running = false;

  /**
   * Runs task(signal, report), unless one is running. report(text, fraction) tells how far it has come;
   * fraction may be undefined. The task also stops when outer aborts.
   */
  async run(outer, task) {
    if (this.#running) return;
    this.#running = true;
    const opener = document.activeElement;
    const stopper = new AbortController();
    const signal = AbortSignal.any([outer, stopper.signal]);
    const bar = h('progress', { 'aria-label': 'Progress' });
    const text = h('span.hint');
    const stop = button('Stop', () => {
      stopper.abort();
      opener.focus();
    }, '.quiet');
    place(this.element, bar, text, stop);
    let latest = {};
    const timer = setInterval(() => {
      text.textContent = latest.words ?? '';
      if (latest.fraction !== undefined) bar.value = latest.fraction;
    }, REDRAW_MS);
    try {
      await task(signal, (words, fraction) => (latest = { words, fraction }));
      place(this.element);
    } catch (fault) {
      const reason = fault.code === 'validator_mismatch' ? 'the Object changed meanwhile' : fault.message;
      place(this.element, !signal.aborted && h('p.error', { role: 'alert' }, `It did not finish: ${reason}.`));
    } finally {
      clearInterval(timer);
      this.#running = false;
    }
  }
}

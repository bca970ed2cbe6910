// What the panels of reads and of writes share: the heading, the form, the curl line, and how a failure is shown.

import { paragraphs } from '../docs.js';
import { button, h, place, toggleButton } from '../dom.js';
import { Arguments } from '../form/arguments.js';
import { firstControl, hostMistakes, markMistakes } from '../form/mistakes.js';
import { jsonObject } from '../host/operation.js';
import { callFault } from '../notices.js';
import { CurlView } from './curl.js';

/** A subclass has update(operation), open(urlArgs), refresh(), submit() and sendsOnEnter(control). */
export class Panel {
  /** The Operation, as its Interface now declares it. */
  operation;
  outcome = h('div.outcome', { role: 'status' });
  submitButton = button('', () => this.submit(), '.primary');

  #about = h('div.prose');
  #outcomeStart = h('span.outcome-start');
  #curl;

  /** page has the reader, the subject and closePanel(). */
  constructor(page, label, { tone, badge, hint }) {
    this.reader = page.reader;
    this.subject = page.subject;
    this.label = label;
    this.args = new Arguments(page.reader);
    this.#curl = new CurlView(page.reader.connection, async () => ({
      path: this.subject.path, validator: this.subject.validator, operation: this.operation, args: jsonObject(await this.args.read()),
    }));
    const curlButton = toggleButton('curl', (pressed) => {
      this.#curl.element.hidden = !pressed;
      this.#curl.update();
    });
    this.form = h('form', { novalidate: '' }, this.args.element, h('div.actions', {}, this.submitButton, hint, h('span.tools', {}, curlButton)));
    this.form.addEventListener('input', () => this.#curl.update());
    this.form.addEventListener('keydown', (event) => this.#onKey(event));
    // A browser submits a form by itself, as on a phone's Go key. Only the button and onKey may call.
    this.form.addEventListener('submit', (event) => event.preventDefault());
    const close = button('×', () => page.closePanel(), '.quiet.close');
    close.ariaLabel = `Close ${label}`;
    this.element = h(`section.card.panel.${tone}`, { 'aria-label': label, 'data-name': label },
      h('header', {}, h('div.caption', {}, h('h2', {}, label), h('span.badge', {}, badge), h('span.tools', {}, close)), this.#about),
      this.form, this.#curl.element, this.#outcomeStart, this.outcome);
  }

  /** Shows the operation as it is declared now, with a field for each of parameters that starts from values. */
  showForm(operation, parameters, values) {
    this.operation = operation;
    place(this.#about, paragraphs(operation.summary), paragraphs(operation.details));
    this.args.show(operation.schema, parameters, values);
    this.#curl.update();
  }

  focus() {
    (firstControl(this.args.element) ?? this.submitButton).focus();
  }

  /** Returns the arguments as a Map from name to JSON text, or marks their mistakes and returns undefined. */
  async readForm() {
    try {
      const members = await this.args.read();
      markMistakes(this.form, []);
      return members;
    } catch (error) {
      if (!(error instanceof AggregateError)) throw error;
      place(this.outcome); // an old "Success" would seem to be about this attempt
      markMistakes(this.form, error.errors);
      return undefined;
    }
  }

  showFault(fault) {
    const { mistakes, rest } = fault.code === 'invalid_arguments' ? hostMistakes(this.args, fault.message) : { mistakes: [] };
    place(this.outcome, callFault(fault, this.operation, rest));
    markMistakes(this.form, mistakes);
  }

  /** Scrolls the start of the outcome into view, unless the user has moved on, or has a mistake to mend. */
  revealOutcome() {
    const { activeElement } = document;
    const isWaiting = this.element.contains(activeElement) && activeElement.ariaInvalid !== 'true';
    if (isWaiting) this.#outcomeStart.scrollIntoView({ block: 'nearest' });
  }

  #onKey(event) {
    // Safari ends a composition before the Enter that confirms it, and marks that only with the code 229.
    const isEnter = event.key === 'Enter' && !event.isComposing && event.keyCode !== 229;
    if (!isEnter) return;
    const isInField = event.target.matches('textarea, select, input:not([type=file])');
    const sends = event.ctrlKey || event.metaKey || (isInField && !event.shiftKey && this.sendsOnEnter(event.target));
    // A key that is held would press a button again and again.
    if (sends || (event.repeat && !isInField)) event.preventDefault();
    if (sends && !event.repeat) this.submit();
  }
}

// The panel of an operation that may change something. Nothing here runs without a click or Ctrl+Enter.

import { button, h, hint, place } from '../dom.js';
import { jsonObject } from '../host/operation.js';
import { notice, waiting } from '../notices.js';
import { Panel } from './panel.js';
import { outcomeNotice } from './result.js';

// A fast Host answers between the two clicks of a double click.
const DOUBLE_CLICK_MS = 500;

export class WritePanel extends Panel {
  #calling = false;
  #tooSoon; // the timer that ends the time in which a click is taken for the second of two

  constructor(page, label) {
    const shortcut = hint('or Ctrl+Enter');
    shortcut.classList.add('shortcut');
    super(page, label, { tone: 'writes', badge: 'Changes data', hint: shortcut });
    this.submitButton.textContent = `Call ${label}`;
    this.form.addEventListener('input', () => {
      this.#allowCall();
      // Both were about what the form held before.
      this.outcome.querySelector('.success')?.classList.add('earlier');
      if (this.outcome.querySelector('.question')) place(this.outcome);
    });
  }

  update(operation) {
    // The parameter "body" of an article's "comment" is the comment's, and must not start with the article's.
    const values = operation.makesObject ? new Map() : this.subject.seen.values();
    this.showForm(operation, operation.parameters, values);
  }

  // A link must not be able to fill in a write.
  open() {}

  /** Takes away a refusal for someone else's change, once the user has accepted that. */
  refresh() {
    if (!this.subject.newer && this.outcome.querySelector('.changed')) place(this.outcome);
  }

  // Enter is for a new line. Sending the first line of a text would replace all the others.
  sendsOnEnter() {
    return false;
  }

  async submit({ confirmed = false } = {}) {
    if (this.#calling || this.#tooSoon !== undefined) return;
    this.#setCalling(true);
    try {
      const members = await this.readForm();
      if (!members) return;
      const doubt = confirmed ? undefined : this.#doubt(members);
      if (doubt) this.#ask(doubt);
      else await this.#call(members);
    } finally {
      this.#setCalling(false);
    }
  }

  /** Returns why these arguments are more likely a slip than meant, if they are. */
  #doubt(members) {
    const { fields } = this.args;
    if (!this.args.touched && fields.some((field) => field.prefilled)) return 'You have changed nothing.';
    const isEmptyText = ({ declared, touched, prefilled }) => declared.required && members.get(declared.name) === '""' && (touched || !prefilled);
    const empty = fields.filter(isEmptyText).map(({ declared }) => declared.name);
    return empty.length > 0 ? `Nothing is entered in ${empty.join(', ')}.` : undefined;
  }

  #ask(doubt) {
    const cancel = button('Cancel', () => {
      place(this.outcome);
      this.focus();
    });
    const confirm = button('Call anyway', ({ detail: clicks }) => {
      if (clicks > 1) return; // the question has appeared under the second click of a double click
      this.submitButton.focus();
      this.submit({ confirmed: true });
    });
    place(this.outcome, notice('question', `${doubt} Call anyway?`, h('div.actions', {}, cancel, confirm)));
    cancel.focus();
  }

  async #call(members) {
    const stopper = new AbortController();
    this.#tooSoon = setTimeout(() => this.#allowCall(), DOUBLE_CLICK_MS);
    place(this.outcome, waiting('Calling…', () => {
      stopper.abort();
      this.submitButton.focus();
    }));
    try {
      const outcome = await this.subject.write(this.operation, jsonObject(members), stopper.signal);
      place(this.outcome, outcomeNotice(this.reader, outcome));
      if (outcome.name === 'ok') await this.#startAfresh(members);
    } catch (fault) {
      this.showFault(fault);
    }
    this.revealOutcome();
  }

  /** Empties the form, or has it follow the Object again, unless the user has typed on since sent was read from it. */
  async #startAfresh(sent) {
    await this.subject.loaded();
    const now = await this.args.read().catch(() => undefined);
    const isEditedSince = this.args.fields.some(({ touched, declared: { name } }) => touched && (!now || now.get(name) !== sent.get(name)));
    // Until the Object's new state is known, the form is the only place that has it.
    if (isEditedSince || this.subject.fault || this.subject.newer) return;
    const hadFocus = this.args.element.contains(document.activeElement);
    this.args.forget();
    this.update(this.operation);
    if (hadFocus) this.focus();
  }

  #allowCall() {
    clearTimeout(this.#tooSoon);
    this.#tooSoon = undefined;
    this.#setCalling(this.#calling);
  }

  // A button that is really disabled would lose the focus.
  #setCalling(calling) {
    this.#calling = calling;
    this.submitButton.ariaDisabled = String(calling || this.#tooSoon !== undefined);
  }
}

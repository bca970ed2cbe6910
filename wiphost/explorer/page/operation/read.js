// The panel of a read-only operation. It runs as it opens if it can, and a paged one keeps its arguments in the URL.

import { fragment } from '../address.js';
import { button, h, hint, place } from '../dom.js';
import { earlierCursors, pushEntry } from '../history.js';
import { jsonObject } from '../host/operation.js';
import { notice, waiting } from '../notices.js';
import { fromBase64, stringifyJson } from '../runtime/wip.js';
import { fileView, saveInPieces } from '../value/file.js';
import { showFields, showValue } from '../value/value.js';
import { Panel } from './panel.js';
import { jsonTools, outcomeNotice } from './result.js';
import { fromURLArguments, toURLArguments } from './url.js';

export class ReadPanel extends Panel {
  #fromURL = new Map(); // from name to Typed, for the form to start with
  #address; // the arguments in the URL when the panel last ran, as text
  #shown; // {members, cursor, answer, edition} of the result on show
  #stopper;
  #outdated = h('p.hint.outdated', { hidden: '' }, 'The Object has changed since this result. ', button('Run again', () => this.submit(), '.quiet.more'));
  #previous = button('Previous', () => this.#turnBack(), '.small');
  #next = button('Next', () => this.#turnOn(), '.small');
  #pageNumber = hint();
  #pager = h('div.pager', {}, this.#previous, this.#pageNumber, this.#next);

  constructor(page, label) {
    super(page, label, { tone: 'reads', badge: 'Read-only' });
    this.submitButton.textContent = 'Run';
  }

  update(operation) {
    // A cursor that is a string means nothing to a person, and one left in the form would skip a new filter's matches.
    const isOpaqueCursor = ({ name, type, required }) => name === operation.cursor && !required && operation.schema.resolve(type).kind === 'string';
    this.showForm(operation, operation.parameters.filter((parameter) => !isOpaqueCursor(parameter)), this.#fromURL);
    const isOutdated = this.#shown !== undefined && this.#shown.edition !== this.subject.edition;
    this.#outdated.hidden = !isOutdated;
  }

  /** Runs with the URL's arguments, a Map from name to text, unless their result is on show already. */
  open(urlArgs) {
    const { cursor, parameters } = this.operation;
    const args = cursor === undefined ? new Map() : urlArgs;
    const address = JSON.stringify([...args]);
    if (address === this.#address) return;

    const values = fromURLArguments(this.operation, args);
    const unreadable = [...args.keys()].find((name) => !values.get(name));
    const start = values.get(cursor)?.json;
    const cursorIsRequired = parameters.some(({ name, required }) => name === cursor && required);
    if (!cursorIsRequired) values.delete(cursor); // in the form, it would outlast a change of filter
    if (cursor !== undefined) {
      this.#fromURL = values;
      this.args.forget();
      this.update(this.operation);
    }
    this.#address = address;
    this.#shown = undefined;
    place(this.outcome);
    if (unreadable !== undefined) {
      place(this.outcome, notice('refused', 'The link does not fit this operation', h('p', {}, `Its argument ${unreadable} is unknown, or has the wrong type.`)));
    } else if (parameters.every(({ name, required }) => !required || values.has(name))) {
      this.readForm().then((members) => members && this.#run(members, start));
    }
  }

  /** Runs again what is on show. */
  refresh() {
    if (this.#shown && !this.#stopper) this.#run(this.#shown.members, this.#shown.cursor);
  }

  // As in a search box. Text that has several lines is being written, not looked up.
  sendsOnEnter(control) {
    return !control.matches('textarea.mono') && !control.value.includes('\n');
  }

  async submit() {
    const members = await this.readForm();
    if (!members) {
      this.#shown = undefined;
      return;
    }
    await this.#start(members);
    this.revealOutcome();
  }

  #start(members) {
    return this.#go(members, members.get(this.operation.cursor), []);
  }

  async #turn(cursor, earlier) {
    const { members, answer } = this.#shown;
    const now = await this.readForm();
    if (!now) return;
    // A cursor belongs to the filter that gave it.
    if (jsonObject(now) !== jsonObject(members)) this.#start(now);
    else this.#go(members, cursor, earlier, cursor === undefined ? undefined : answer);
  }

  #turnOn() {
    if (this.#next.ariaDisabled === 'true' || this.#stopper) return;
    const { answer, cursor } = this.#shown;
    this.#turn(stringifyJson(this.operation.nextCursor(answer.outcome)), [...earlierCursors(), cursor]);
  }

  // Someone who came by a link has no earlier cursors, and gets to the first page.
  #turnBack() {
    if (this.#previous.ariaDisabled === 'true' || this.#stopper) return;
    this.#turn(earlierCursors().at(-1), earlierCursors().slice(0, -1));
  }

  #go(members, cursor, earlier, continuing) {
    if (this.operation.cursor !== undefined) {
      const args = toURLArguments(this.operation, this.#withCursor(members, cursor));
      const address = JSON.stringify(args);
      if (address !== this.#address) pushEntry(fragment(this.subject.path, this.label, args), earlier);
      this.#address = address;
    }
    return this.#run(members, cursor, continuing);
  }

  async #run(members, cursor, continuing) {
    this.#stopper?.abort();
    const stopper = new AbortController();
    this.#stopper = stopper;
    const { operation } = this;
    const pageSignal = this.reader.signal;
    const wait = waiting('Running…', () => stopper.abort());
    this.outcome.prepend(wait);
    this.outcome.ariaBusy = 'true';
    try {
      const args = jsonObject(this.#withCursor(members, cursor));
      const answer = await this.subject.read(operation, args, AbortSignal.any([pageSignal, stopper.signal]), continuing);
      this.#shown = { members, cursor, answer, edition: this.subject.edition };
      this.#showResult();
    } catch (fault) {
      if (this.#stopper !== stopper) return;
      this.#shown = undefined;
      if (pageSignal.aborted) this.#address = undefined; // so that it runs when the user is back
      if (continuing && fault.code === 'validator_mismatch') this.#showChanged();
      else this.showFault(fault);
    } finally {
      wait.remove();
      if (this.#stopper === stopper) {
        this.#stopper = undefined;
        this.outcome.ariaBusy = null;
      }
    }
  }

  #showChanged() {
    place(this.outcome, notice('changed', 'The Object changed',
      h('p', {}, 'The next page would come from another version than the last one did.'),
      h('div.actions', {}, button('Start again', () => {
        this.submitButton.focus();
        this.submit();
      }))));
  }

  #showResult() {
    const { members, cursor, answer: { outcome } } = this.#shown;
    this.#outdated.hidden = true;
    if (outcome.name !== 'ok') {
      place(this.outcome, outcomeNotice(this.reader, outcome), this.#outdated);
      return;
    }
    const isFirst = cursor === undefined;
    const isLast = this.operation.nextCursor(outcome) === undefined;
    const knowsPrevious = isFirst || earlierCursors().length > 0;
    this.#previous.ariaDisabled = String(isFirst);
    this.#previous.textContent = knowsPrevious ? 'Previous' : 'First';
    this.#next.ariaDisabled = String(isLast);
    const isCountedFromFirst = knowsPrevious && earlierCursors()[0] === undefined;
    this.#pageNumber.textContent = isCountedFromFirst ? `Page ${earlierCursors().length + 1}` : '';
    const value = h('div.result', {}, this.#showPayload(outcome, members, isFirst && isLast));
    const footer = h('div.caption', {}, jsonTools(outcome, value));
    // The pager is the same element from page to page, and so keeps the focus.
    place(this.outcome, this.#outdated, value, !(isFirst && isLast) && this.#pager, footer);
  }

  #showPayload(outcome, members, whole) {
    const { payload } = outcome;
    const { cursor, piece } = this.operation;
    if (!payload) return hint('nothing');
    if (cursor === undefined) return showValue(this.reader, payload);
    const fields = this.operation.fieldsOf(outcome);
    if (!piece) return fields.size === 1 ? showValue(this.reader, [...fields.values()][0]) : showFields(this.reader, fields);

    const content = fields.get(piece.name)?.value ?? '';
    const bytes = piece.kind === 'bytes' ? fromBase64(content) : new TextEncoder().encode(content);
    fields.delete(piece.name);
    return [fields.size > 0 && showFields(this.reader, fields), fileView({ bytes, whole }, saveInPieces(this.reader, this.subject, this.operation, members))];
  }

  #withCursor(members, cursor) {
    const all = new Map(members);
    if (cursor !== undefined) all.set(this.operation.cursor, cursor);
    return all;
  }
}

// One operation: its documentation, its form, the call as a curl line, and the latest outcome.

import { curl } from './curl.js';
import { button, copyButton, h, place } from './dom.js';
import { callFault, notice } from './faults.js';
import { field, record, report } from './form.js';
import { Invalid } from './inputs.js';
import { result } from './result.js';
import { members, paragraphs, prose, typeName, typeTag } from './schema.js';

export class OperationView {
  #subject;
  #iface;
  #schema;
  #operation;
  #fields = new Map(); // by fingerprint, so that a new Descriptor keeps what was typed
  #args;
  #calling = false;
  #edition; // the Object's, when the result on show came
  #drafts = 0;

  #summary = h('summary');
  #about = h('div.prose');
  #inputs = h('div');
  #returns = h('div.returns');
  #outcome = h('div.outcome', { role: 'status' });
  #outdated = h('p.hint.outdated', {}, 'The Object has changed since this result.');
  #submit = h('button.primary', {}, 'Call');
  #line = h('pre.code');
  #variables = h('p.hint');
  #preconditions = h('input', { type: 'checkbox', checked: '', oninput: () => this.#writeCurl() });
  #curlButton = button('curl', () => this.#toggleCurl(), '.mono');
  #curl = h('div.curl', { hidden: '' },
    h('div.caption', {}, h('label.check', {}, this.#preconditions, 'Only if the Object is unchanged'), copyButton(() => this.#line.textContent)),
    this.#line, this.#variables);

  constructor(subject, name) {
    this.#subject = subject;
    this.#curlButton.ariaExpanded = 'false';
    const form = h('form', { novalidate: '', 'aria-label': name, oninput: () => this.#writeCurl(), onsubmit: (event) => this.#call(event) },
      this.#about, this.#inputs, h('div.actions', {}, this.#submit, this.#curlButton));
    this.element = h('details.operation', { 'data-name': name },
      this.#summary, h('div.panes', {}, form, h('div.answer', {}, this.#outcome, this.#returns), this.#curl));
    // An Interface may have hundreds of operations, so a form is built when it is first opened.
    // The event "toggle" alone comes too late for a quick typist.
    for (const event of ['click', 'toggle']) this.element.addEventListener(event, () => this.#args || this.#build());
  }

  /** Shows the operation as the Interface now declares it. An unchanged Descriptor keeps its schema. */
  update(iface, schema, operation) {
    this.#iface = iface;
    if (schema !== this.#schema) {
      this.#schema = schema;
      this.#operation = operation;
      this.#describe();
      if (this.#args) this.#build();
    }
    this.#outdated.hidden = this.#edition === undefined || this.#edition === this.#subject.edition;
    this.#writeCurl();
  }

  /** Takes the Object's present state as the one that the result on show describes. */
  #stamp() {
    this.#edition = this.#subject.edition;
    this.#outdated.hidden = true;
  }

  #describe() {
    const { name, parameters, returns, documentation } = this.#operation;
    const outcomes = this.#schema.outcomes(returns.type);
    const success = outcomes ? outcomes.find((c) => c.name === 'ok').payload : returns.type;
    const others = outcomes?.filter((c) => c.name !== 'ok') ?? [];
    place(this.#summary,
      h('span.signature', {}, h('b', {}, name), `(${parameters.map((p) => p.name + (p.required ? '' : '?')).join(', ')})`,
        success && success.kind !== 'unit' && h('span.type', {}, ` → ${typeName(success)}`)),
      documentation && h('span.gist', {}, documentation.summary));
    place(this.#about, paragraphs(documentation?.details));
    place(this.#returns,
      h('div.caption', {}, h('span.eyebrow', {}, 'Returns'), typeTag(success ?? { kind: 'unit' })),
      prose(returns.documentation ?? (success && this.#schema.documentation({ type: success }))),
      success && members(this.#schema.resolve(success.items ?? success)),
      others.map((c) => h('div.alternative', {}, h('span.hint', {}, 'or'), h('span.case', {}, c.name), prose(c.documentation))));
  }

  #build() {
    this.#fields = new Map(this.#operation.parameters.map((parameter) => {
      const key = this.#schema.fingerprint(parameter);
      return [key, this.#fields.get(key) ?? field(this.#schema, parameter)];
    }));
    this.#args = record([...this.#fields.values()]);
    place(this.#inputs, this.#fields.size > 0 && this.#args.element);
  }

  async #call(event) {
    event.preventDefault();
    if (this.#calling) return;
    this.#busy(true);
    let args;
    try {
      args = await this.#args.read();
    } catch (error) {
      this.#busy(false);
      report(error);
      return;
    }
    const [schema, { name, returns }] = [this.#schema, this.#operation];
    const waiting = new AbortController();
    place(this.#outcome, notice('waiting', 'Calling…', undefined, h('div.actions', {}, button('Stop waiting', () => waiting.abort()))));
    this.#edition = undefined;
    await this.#subject.call(this.#iface, name, args, waiting.signal, (answer) => {
      this.#busy(false);
      if (answer.fault) {
        place(this.#outcome, callFault(answer.fault, button('Reload the Object', () => this.#reload())));
      } else {
        this.#stamp();
        place(this.#outcome, result(schema, returns.type, answer.result), this.#outdated);
      }
      if (this.element.contains(document.activeElement)) this.#outcome.querySelector('.verdict').scrollIntoView({ block: 'nearest' });
    });
    if (this.#edition !== undefined) this.#stamp(); // the look after a call belongs to it
  }

  // A disabled button would lose the focus.
  #busy(calling) {
    this.#calling = calling;
    this.#submit.ariaDisabled = String(calling);
  }

  async #reload() {
    await this.#subject.load();
    if (this.#subject.fault) return;
    this.#submit.focus();
    const { description } = this.#subject.object;
    place(this.#outcome, notice('neutral', 'Reloaded', undefined,
      description && h('p.said', {}, description), h('p', {}, 'The page shows the Object as it is now. The call has not been sent again.')));
  }

  async #toggleCurl() {
    this.#curl.hidden = !this.#curl.hidden;
    this.#curlButton.ariaExpanded = String(!this.#curl.hidden);
    await this.#writeCurl();
    this.#curl.scrollIntoView({ block: 'nearest' });
  }

  async #writeCurl() {
    if (this.#curl.hidden) return;
    const draft = ++this.#drafts;
    let line = '';
    let note = '';
    try {
      const args = await this.#args.read();
      const made = curl(this.#subject.body(this.#iface, this.#operation.name, args, this.#preconditions.checked));
      line = made.line;
      if (made.variables.length) note = `Set ${made.variables.join(', ')} in your shell first.`;
    } catch (error) {
      if (!(error instanceof Invalid)) throw error;
      note = `${error.control.closest('.field').dataset.name}: ${error.message}`;
    }
    if (draft !== this.#drafts) return; // a file was still being read
    this.#line.textContent = line;
    this.#variables.textContent = note;
  }
}

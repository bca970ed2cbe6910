// One Interface of an Object: its documentation, its operations and its types.

import { h, place, plural } from './dom.js';
import { loadFault } from './faults.js';
import { OperationView } from './operation.js';
import { link } from './path.js';
import { Schema, members, prose, typeTag } from './schema.js';
import { Fault } from './wire.js';

export class InterfaceView {
  #subject;
  #title;
  #descriptor; // as JSON, to notice a change
  #schema;
  #operations = new Map();
  #head = h('header');
  #types;

  constructor(subject, { scope, name }) {
    this.#subject = subject;
    this.#title = h('div.caption', {}, h('h2', {}, name), h('span.badge', {}, 'Interface'), h('span.hint.scope', {}, 'scope ', link(scope, scope)));
    place(this.#head, this.#title);
    this.element = h('section.card.interface', { 'aria-label': `Interface ${name}` });
  }

  update({ iface, fault }) {
    try {
      if (iface) this.#show(iface);
    } catch (error) {
      this.#descriptor = undefined;
      fault = new Fault(`Its Descriptor is malformed: ${error.message}`);
    }
    if (fault) place(this.element, this.#head, loadFault(fault, 'Interface', () => this.#subject.load()));
  }

  #show(iface) {
    const { descriptor } = iface;
    const text = JSON.stringify(descriptor);
    if (text !== this.#descriptor) {
      this.#descriptor = text;
      this.#schema = new Schema(descriptor);
      this.#types = descriptor.types.length > 0 && types(descriptor.types);
      place(this.#head, this.#title, prose(descriptor.documentation));
    }
    const views = descriptor.operations.map((operation) => {
      if (!this.#operations.has(operation.name)) this.#operations.set(operation.name, new OperationView(this.#subject, operation.name));
      const view = this.#operations.get(operation.name);
      view.update(iface, this.#schema, operation);
      return view.element;
    });
    place(this.element, this.#head, views.length ? views : h('p.hint.vacant', {}, 'It has no operations for you.'), this.#types);
  }
}

const types = (declarations) => h('details.types', {},
  h('summary', {}, plural(declarations.length, 'type')),
  h('div.declarations', {}, declarations.map(({ name, documentation, definition }) =>
    h('div', {}, h('div.caption', {}, h('h3', {}, name), typeTag(definition)), prose(documentation), members(definition)))));

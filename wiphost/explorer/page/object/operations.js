// The buttons for an Object's operations, and the panel of the one that is open.

import { fragment } from '../address.js';
import { h, place } from '../dom.js';
import { replaceEntry } from '../history.js';
import { ReadPanel } from '../operation/read.js';
import { WritePanel } from '../operation/write.js';

export class Operations {
  toolbar = h('div.toolbar', { role: 'group', 'aria-label': 'Operations' });
  /** Holds the open panel. */
  slot = h('div');

  #page;
  #operations = new Map(); // by label
  #buttons = new Map();
  #panels = new Map(); // a closed one stays, with what was typed in it
  #wanted = {}; // the URL's {operation, args}, which may come before the Object has loaded
  #isOpened = false; // whether the panel has been given those

  constructor(reader, subject) {
    this.#page = { reader, subject, closePanel: () => this.#close() };
  }

  /** Whether the user has typed something for a write, which rests on the Object as they saw it. */
  get hasDraft() {
    return [...this.#panels.values()].some((panel) => panel instanceof WritePanel && panel.args.touched);
  }

  /** Takes in the operations of the Snapshot on show. */
  update(operations) {
    this.#operations = labelled(operations);
    for (const [label, panel] of this.#panels) {
      const operation = this.#operations.get(label);
      if (operation?.readOnly === panel.operation.readOnly) panel.update(operation);
      else if (operation) this.#panels.delete(label);
    }
    this.#draw();
  }

  open(address) {
    this.#wanted = address;
    this.#isOpened = false;
    this.#draw();
  }

  /** Brings the open panel up to date. A closed one follows when it is opened. */
  refresh() {
    this.#panels.get(this.#wanted.operation)?.refresh();
  }

  #draw() {
    const { operation: label, args } = this.#wanted;
    // Reload is the button for a plain "get". Reads come first, so that the harmless buttons are the nearest.
    const offered = [...this.#operations].filter(([, operation]) => !operation.showsObject || operation.parameters.length > 0);
    offered.sort(([, a], [, b]) => b.readOnly - a.readOnly);
    place(this.toolbar, offered.map(([name, operation]) => this.#button(name, operation)));

    const operation = this.#operations.get(label);
    if (operation && !this.#panels.has(label)) {
      const panel = operation.readOnly ? new ReadPanel(this.#page, label) : new WritePanel(this.#page, label);
      this.#panels.set(label, panel);
      panel.update(operation);
    }
    // The panel of an operation that has gone stays while it is open, since it may show that operation's own result.
    const panel = this.#panels.get(label);
    place(this.slot, panel?.element);
    panel?.element.classList.toggle('withdrawn', !operation);
    if (operation && !this.#isOpened) {
      this.#isOpened = true;
      panel.open(args);
    }
  }

  #button(label, { readOnly, summary }) {
    if (!this.#buttons.has(label)) this.#buttons.set(label, h('button', { type: 'button', 'data-name': label, onclick: () => this.#choose(label) }, label));
    const element = this.#buttons.get(label);
    element.className = readOnly ? 'reads' : 'writes';
    element.title = `${summary} (${readOnly ? 'read-only' : 'changes data'})`.trim();
    element.ariaExpanded = String(label === this.#wanted.operation);
    return element;
  }

  // Opening and closing a panel adds nothing to the history, so that Back leads to the Object before.
  #choose(label) {
    if (label !== this.#wanted.operation) {
      replaceEntry(fragment(this.#page.subject.path, label));
      this.open({ operation: label, args: new Map() });
    }
    this.refresh();
    this.#panels.get(label).focus();
  }

  #close() {
    const { operation } = this.#wanted;
    replaceEntry(fragment(this.#page.subject.path));
    this.open({});
    this.#buttons.get(operation)?.focus();
  }
}

/** Returns a Map of operations by name. Where Interfaces share a name, the label has the reference too. */
function labelled(operations) {
  const byName = Map.groupBy(operations, ({ name }) => name);
  return new Map(operations.map((operation) => {
    const { scope, name } = operation.iface.interface;
    const rivals = byName.get(operation.name).filter((other) => other !== operation);
    if (rivals.length === 0) return [operation.name, operation];
    const needsScope = rivals.some((other) => other.iface.interface.name === name);
    return [`${needsScope ? `${scope}::` : ''}${name}#${operation.name}`, operation];
  }));
}

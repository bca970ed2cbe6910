// The types of one Descriptor, and its documentation as elements.

import { h } from './dom.js';

export class Schema {
  #declared;

  constructor(descriptor) {
    this.#declared = new Map(descriptor.types.map((t) => [t.name, t]));
  }

  resolve(type) {
    return type.kind === 'named' ? this.resolve(this.#declared.get(type.name).definition) : type;
  }

  /** Returns a field's or a result's documentation, or else that of its named type. */
  documentation({ documentation, type }) {
    return documentation ?? (type.kind === 'named' ? this.#declared.get(type.name).documentation : undefined);
  }

  /** Returns text that is equal for two fields only if one's input serves the other. */
  fingerprint(field) {
    const reached = new Set();
    const visit = (type) => {
      const declared = type.kind === 'named' && this.#declared.get(type.name);
      if (declared && !reached.has(declared)) {
        reached.add(declared);
        visit(declared.definition);
      }
      [type.items, ...(type.fields ?? []).map((f) => f.type), ...(type.cases ?? []).map((c) => c.payload)].filter(Boolean).forEach(visit);
    };
    visit(field.type);
    return JSON.stringify([field, ...reached]);
  }

  /** Returns the cases of a result that has "ok" for success and others for domain failures, or undefined. */
  outcomes(type) {
    const { kind, cases } = this.resolve(type);
    return kind === 'union' && cases.some((c) => c.name === 'ok') ? cases : undefined;
  }
}

export function typeName(type) {
  if (type.kind === 'named') return type.name;
  if (type.kind === 'list') return `[${typeName(type.items)}]`;
  return type.kind;
}

export const typeTag = (type) => h('span.type', {}, typeName(type));

/** Returns the paragraphs of text. Lines are joined, unless they are indented or a list. */
export const paragraphs = (text = '') =>
  text.split(/\n\s*\n/).filter(Boolean).map((p) => h(/^([ \t]|[-*] |\d+\. )/m.test(p) ? 'p.verbatim' : 'p', {}, p));

export const prose = (doc) => doc && h('div.prose', {}, paragraphs(doc.summary), paragraphs(doc.details));

/** Returns the fields or cases of a type with their documentation, or undefined if it has none. */
export function members(type) {
  if (type.kind === 'list') return members(type.items);
  const all = type.fields ?? type.cases;
  return all?.length ? h('dl.members', {}, all.map((member) => {
    const inner = member.type ?? member.payload;
    return [
      h('dt', {}, h('code', {}, member.name), inner && typeTag(inner), member.required === false && h('span.hint', {}, 'optional')),
      h('dd', {}, prose(member.documentation), inner && members(inner)),
    ];
  })) : undefined;
}

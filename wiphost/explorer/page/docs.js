// A Descriptor's documentation and types as elements.

import { h, hint } from './dom.js';

export function typeName(type) {
  if (type.kind === 'named') return type.name;
  if (type.kind === 'list') return `[${typeName(type.items)}]`;
  return type.kind;
}

export const typeTag = (type) => h('span.type', {}, typeName(type));

/** Returns the paragraphs of text. Lines are joined, unless they are indented or a list. */
export function paragraphs(text = '') {
  const isVerbatim = (paragraph) => /^([ \t]|[-*] |\d+\. )/m.test(paragraph);
  return text.split(/\n\s*\n/).filter(Boolean).map((paragraph) => h(isVerbatim(paragraph) ? 'p.verbatim' : 'p', {}, paragraph));
}

export const prose = (doc) => doc && h('div.prose', {}, paragraphs(doc.summary), paragraphs(doc.details));

/** Returns the fields or cases of a type with their documentation, or undefined if it has none. */
export function members(type) {
  if (type.kind === 'list') return members(type.items);
  const all = type.fields ?? type.cases ?? [];
  if (all.length === 0) return undefined;
  return h('dl.members', {}, all.map((member) => {
    const inner = member.type ?? member.payload;
    return [
      h('dt', {}, h('code', {}, member.name), inner && typeTag(inner), member.required === false && hint('optional')),
      h('dd', {}, prose(member.documentation), inner && members(inner)),
    ];
  }));
}

// The reference for an Object's Interfaces: their operations and types, as the Descriptors document them.

import { link } from '../address.js';
import { members, paragraphs, prose, typeName, typeTag } from '../docs.js';
import { h, hint } from '../dom.js';
import { documentationOf } from '../host/typed.js';

/** Returns a folded card for one of Reader.interfaces. Its content is made when it is first opened. */
export function interfaceCard({ reference: { scope, name }, iface, operations }) {
  const { documentation, types } = iface.descriptor;
  const element = h('details.interface', { 'data-name': name },
    h('summary', {}, h('span.name', {}, name), h('span.aside', {}, documentation?.summary)));
  element.addEventListener('toggle', () => element.append(h('div.reference', {},
    prose(documentation),
    h('p.hint', {}, 'Scope ', link(scope, scope)),
    operations.map(operationReference),
    types.map((type) => h('div', {},
      h('h3.signature', {}, 'type ', h('b', {}, type.name), ' ', typeTag(type.definition)), prose(type.documentation), members(type.definition))))),
  { once: true });
  return element;
}

function operationReference({ name, parameters, success, summary, details, readOnly, schema, declared }) {
  const failures = schema.outcomes(declared.returns.type)?.filter((c) => c.name !== 'ok') ?? [];
  const names = parameters.map((parameter) => parameter.name + (parameter.required ? '' : '?'));
  return h('div', {},
    h('h3.signature', {}, h('b', {}, name), `(${names.join(', ')})`, h('span.type', {}, ` → ${typeName(success)} `), readOnly && hint('read-only')),
    h('div.prose', {}, paragraphs(summary), paragraphs(details)),
    members({ fields: parameters }),
    prose(documentationOf(schema, { type: success, documentation: declared.returns.documentation })),
    success.kind !== 'named' && members(success),
    failures.length > 0 && [h('p.hint', {}, 'Or it fails with:'), members({ cases: failures })]);
}

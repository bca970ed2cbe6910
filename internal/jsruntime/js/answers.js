// What the body of an answer must look like. Each check throws a ValueError that names the place.

import { ValueError, isBase64, isPath, isRecord, isText, within } from './value.js';

/** @import { Descriptor, Type } from './schema.js' */
/** @import { Observation, Reference } from './endpoint.js' */
/** @typedef {(value: unknown, place: string) => void} Check */

export const FORMAT = 'wip-interface/1';

/** @type {(holds: boolean, place: string, reason: string) => asserts holds} */
const demand = (holds, place, reason) => {
  if (!holds) throw new ValueError(place, reason);
};

/** @type {(test: (value: unknown) => boolean, wanted: string) => Check} */
const scalar = (test, wanted) => (value, place) => demand(test(value), place, `want ${wanted}`);

/** @type {(required: Record<string, Check>, optional?: Record<string, Check>) => Check} */
function closed(required, optional = {}) {
  const checks = new Map(Object.entries({ ...required, ...optional }));
  return (value, place) => {
    demand(isRecord(value), place, 'want an object');
    for (const name of Object.keys(required)) demand(Object.hasOwn(value, name), within(place, name), 'missing');
    for (const [name, member] of Object.entries(value)) {
      const check = checks.get(name);
      demand(check !== undefined, within(place, name), 'unknown member');
      check(member, within(place, name));
    }
  };
}

/** @type {(item: Check, key: (item: any) => string) => Check} */
const distinct = (item, key) => (value, place) => {
  demand(Array.isArray(value), place, 'want a list');
  value.forEach((member, i) => item(member, `${place}[${i}]`));
  demand(new Set(value.map(key)).size === value.length, place, 'has the same name twice');
};

/** @type {(item: Check) => Check} */
const byName = (item) => distinct(item, (member) => member.name);

/** @param {Reference} reference */
export const referenceKey = ({ scope, name }) => JSON.stringify([scope, name]);

const anything = () => {};
const text = scalar(isText, 'a string');
const base64 = scalar(isBase64, 'base64');
const reference = closed({ scope: scalar(isPath, 'a path'), name: scalar((name) => isText(name) && name !== '', 'a name') });
const object = closed({ name: text, interfaces: distinct(reference, referenceKey) }, { description: text, ref: text, validator: base64 });

/** @type {Check} */
const observation = closed({ object }, { children: distinct((value, place) => observation(value, place), (child) => child.object.name) });

/** @type {Check} */
const type = (value, place) => {
  const check = isRecord(value) ? KINDS.get(value['kind']) : undefined;
  demand(check !== undefined, place, 'want a type');
  check(value, place);
};
const documented = { documentation: closed({ summary: text }, { details: text }) };
const fields = byName(closed({ name: text, required: scalar((flag) => typeof flag === 'boolean', 'a boolean'), type }, documented));

/** @type {Map<unknown, Check>} */
const KINDS = new Map([
  ['named', closed({ kind: text, name: text })],
  ['list', closed({ kind: text, items: type })],
  ['record', closed({ kind: text, fields })],
  ['enum', closed({ kind: text, cases: byName(closed({ name: text }, documented)) })],
  ['union', closed({ kind: text, cases: byName(closed({ name: text }, { ...documented, payload: type })) })],
]);
for (const kind of ['unit', 'boolean', 'integer', 'number', 'string', 'bytes', 'json', 'entry']) KINDS.set(kind, closed({ kind: text }));

const descriptor = closed({
  format: text,
  types: byName(closed({ name: text, definition: type }, documented)),
  operations: byName(closed({ name: text, parameters: fields, returns: closed({ type }, documented) }, documented)),
}, documented);

export const checkFailure = closed({ error: closed({ code: text, message: text }) });
export const checkCallAnswer = closed({ result: anything }, { validator: base64 });
const interfaceAnswer = closed({ interface: reference, descriptor: anything }, { scope_ref: text, validator: base64 });

/**
 * @param {unknown} answer
 * @param {string} path
 * @param {number} depth
 */
export function checkObservation(answer, path, depth) {
  observation(answer, '');
  const top = /** @type {Observation} */ (answer);
  demand(top.object.name === path.slice(path.lastIndexOf('/') + 1), path, 'the Object has another name than its path');
  /** @type {Map<string, string>} */
  const namesByRef = new Map();
  /** @type {(node: Observation, at: string, remaining: number) => void} */
  const visit = ({ object: { name, ref, interfaces }, children }, at, remaining) => {
    demand((children !== undefined) === (remaining > 0), at, 'children must be listed above the depth, and only there');
    for (const { scope } of interfaces) {
      demand(scope === '/' || scope === at || at.startsWith(`${scope}/`), at, 'the scope of an Interface is no ancestor');
    }
    if (ref !== undefined) {
      demand((namesByRef.get(ref) ?? name) === name, at, 'one ref has two names');
      namesByRef.set(ref, name);
    }
    for (const child of children ?? []) {
      const segment = child.object.name;
      demand(segment !== '' && !segment.includes('/') && isPath(`/${segment}`), at, 'the name of a child is no segment');
      visit(child, childPath(at, segment), remaining - 1);
    }
  };
  visit(top, path, depth);
}

/** @type {(parent: string, name: string) => string} */
export const childPath = (parent, name) => (parent === '/' ? `/${name}` : `${parent}/${name}`);

/**
 * A Descriptor of another format passes unread.
 * @param {unknown} answer
 * @param {Reference} asked
 */
export function checkInterfaceAnswer(answer, asked) {
  interfaceAnswer(answer, '');
  const fetched = /** @type {{interface: Reference, descriptor: Descriptor}} */ (answer);
  demand(referenceKey(fetched.interface) === referenceKey(asked), 'interface', 'not the one that was asked for');
  demand(isRecord(fetched.descriptor) && isText(fetched.descriptor.format), 'descriptor', 'has no format');
  if (fetched.descriptor.format !== FORMAT) return;
  descriptor(fetched.descriptor, 'descriptor');
  checkNames(fetched.descriptor);
}

/**
 * Every name must resolve, and no type may contain itself, or a walk of the types would never end.
 * @param {Descriptor} descriptor
 */
function checkNames({ types, operations }) {
  const definitions = new Map(types.map((t) => [t.name, t.definition]));
  const entered = new Set();
  const sound = new Set();
  /** @param {Type} t */
  const visit = (t) => {
    if (t.kind === 'list') visit(t.items);
    if (t.kind === 'record') t.fields.forEach((field) => visit(field.type));
    if (t.kind === 'union') t.cases.forEach((c) => c.payload && visit(c.payload));
    if (t.kind !== 'named' || sound.has(t.name)) return;
    const definition = definitions.get(t.name);
    demand(definition !== undefined, t.name, 'no such type');
    demand(!entered.has(t.name), t.name, 'contains itself');
    entered.add(t.name);
    visit(definition);
    sound.add(t.name);
  };
  for (const { name } of types) visit({ kind: 'named', name });
  for (const { parameters, returns } of operations) {
    visit({ kind: 'record', fields: parameters });
    visit(returns.type);
  }
}

// Mistakes in a form, whether the page or the Host finds them, shown beside their inputs.

import { h, newID, setAttribute } from '../dom.js';

/** A mistake in what was entered in control. */
export class Mistake extends Error {
  constructor(control, message) {
    super(message);
    this.control = control;
  }
}

const unmarkers = new WeakMap(); // from a message's element to the function that takes it away

/** Takes away the marks in form, marks each of mistakes until its input is edited, and puts the focus on the first. */
export function markMistakes(form, mistakes) {
  for (const message of form.querySelectorAll('.mistake')) unmarkers.get(message)();
  for (const [control, own] of Map.groupBy(mistakes, (mistake) => mistake.control)) mark(control, own.map(({ message }) => message).join(' '));
  if (mistakes.length > 0) form.querySelector('[aria-invalid=true]').focus();
}

function mark(control, text) {
  const described = control.getAttribute('aria-describedby') ?? undefined;
  const message = h('p.error.mistake', { id: newID() }, text);
  const holder = control.closest('.items > li, .field');
  const unmark = () => {
    message.remove();
    control.ariaInvalid = null;
    setAttribute(control, 'aria-describedby', described);
    holder.removeEventListener('input', unmark);
  };
  holder.append(message);
  control.ariaInvalid = 'true';
  setAttribute(control, 'aria-describedby', message.id);
  holder.addEventListener('input', unmark);
  unmarkers.set(message, unmark);
}

/** Returns what each of inputs reads. If any has mistakes, it throws them all as one AggregateError. */
export async function readAll(inputs) {
  const results = await Promise.allSettled(inputs.map(async (input) => input.read()));
  const errors = results.filter(({ status }) => status === 'rejected').flatMap(({ reason }) => reason.errors ?? [reason]);
  const bug = errors.find((error) => !(error instanceof Mistake));
  if (bug) throw bug;
  if (errors.length > 0) throw new AggregateError(errors);
  return results.map(({ value }) => value);
}

/**
 * Splits a Host's message such as "title: too long; tags[1]: empty" into Mistakes of the inputs in
 * record. Returns {mistakes, rest}, where rest is the text that belongs to no input.
 */
export function hostMistakes(record, message) {
  const mistakes = [];
  const rest = [];
  const unrelayed = message.replace(/^(the Host at "[^"]*" says: )+/, ''); // as each proxy on the way puts it
  for (const part of unrelayed.split('; ')) {
    const [, place, problem] = /^(\S+): (.+)$/s.exec(part) ?? [];
    const control = place && controlAt(record, place.split(/[.[\]]+/).filter(Boolean));
    if (control) mistakes.push(new Mistake(control, problem[0].toUpperCase() + problem.slice(1)));
    else if (mistakes.length > 0 && !place) mistakes.at(-1).message += `; ${part}`;
    else rest.push(part);
  }
  return { mistakes, rest: mistakes.length > 0 ? rest.join('; ') : message };
}

/** Follows steps as far as there are inputs, and returns the last one's control. */
function controlAt(record, [first, ...steps]) {
  let input = record.member(first);
  for (const step of steps) input = input?.member?.(step) ?? input;
  return input && (input.control ?? firstControl(input.element));
}

/** Returns the control in element that a user would start with: one to type in, rather than a switch before it. */
export const firstControl = (element) =>
  element.querySelector('textarea, input:not([type=radio], [type=checkbox])') ?? element.querySelector('input, select, button');

// Says in words what has happened, and what to do about it.

import { button, h } from './dom.js';

/** Returns a box with a title and content. Its tone is a class of notice.css. */
export const notice = (tone, title, ...content) =>
  h(`div.notice.${tone}`, {}, h('div.verdict', {}, h('strong', {}, title)), h('div.content', {}, content));

/** Adds a failure's code or a union's case to a notice's title. */
export function withCode(element, code) {
  if (code) element.firstChild.append(h('code', {}, code));
  return element;
}

/** Returns a notice that says what the page waits for, and for how long it has. */
export function waiting(title, stop) {
  const seconds = h('span.hint', { 'aria-hidden': 'true' });
  const element = notice('waiting', title);
  element.firstChild.append(seconds, button('Stop waiting', stop, '.quiet'));
  const start = Date.now();
  const timer = setInterval(() => {
    if (element.isConnected) seconds.textContent = `${Math.round((Date.now() - start) / 1000)} s`;
    else clearInterval(timer);
  }, 1000);
  return element;
}

const LOOK_AGAIN = 'Nothing ran. Look at the Object as it is now, then call again if you still mean to. What you typed is kept.';
const NO_CHANGE = 'Nothing was changed.';
const INTERFACE_CHANGED = { title: 'The Interface changed', advice: LOOK_AGAIN, tone: 'changed' };

const REFUSALS = {
  validator_mismatch: { title: 'The Object changed', advice: LOOK_AGAIN, tone: 'changed' },
  interface_mismatch: INTERFACE_CHANGED,
  interface_validator_mismatch: INTERFACE_CHANGED,
  interface_validator_required: INTERFACE_CHANGED,
  operation_not_found: { title: 'No such operation', advice: LOOK_AGAIN },
  validator_required: { title: 'A validator is required', advice: 'Nothing ran. This operation needs the Object’s validator, and the Host had given none.' },
  not_found: { title: 'Not found', advice: `${NO_CHANGE} The Object may be gone, or hidden from you.` },
  invalid_arguments: { title: 'The arguments were refused', advice: NO_CHANGE },
  invalid_request: { title: 'The request was refused', advice: NO_CHANGE },
  permission_denied: { title: 'Permission denied', advice: `${NO_CHANGE} Another token may be allowed to do this.` },
  resource_limit_exceeded: { title: 'Over a limit', advice: `${NO_CHANGE} Send less, or ask for less.` },
  internal: { title: 'The Host failed', advice: `${NO_CHANGE} The cause is in the Host’s log.` },
};

const UNSENT = { title: 'The call was not sent', advice: NO_CHANGE, tone: 'neutral' };
const UNANSWERED_READ = { title: 'No answer', advice: 'The operation only reads, so it is safe to run again.' };
const UNANSWERED_WRITE = {
  title: 'Outcome unknown',
  advice: 'The call may or may not have taken effect, and it was not repeated. Look at the Object before you call again.',
  tone: 'unknown',
};

export function wantsToken(fault) {
  const turnedAway = [400, 401, 403].includes(fault.status); // Echo's own middleware answers a missing token with 400
  // The protocol has no code for this, so a proxy says in words that its upstream turned it away.
  const turnedAwayUpstream = fault.code === 'internal' && fault.message.includes('wants other credentials');
  return turnedAway || turnedAwayUpstream;
}

const quoted = (message) => message && h('p.said', {}, message);

const tokenButton = () => button('Enter a token', () => document.getElementById('token').focus());

/** Explains a failed call of operation. message stands in for the fault's own. */
export function callFault(fault, operation, message = fault.message) {
  const unanswered = operation.readOnly ? UNANSWERED_READ : UNANSWERED_WRITE;
  const { title, advice, tone = 'refused' } = REFUSALS[fault.code] ?? (fault.outcomeUnknown ? unanswered : UNSENT);
  const element = notice(tone, title,
    h('p', {}, advice),
    tone !== 'changed' && quoted(message),
    wantsToken(fault) && [h('p', {}, 'The service wants a token, or another one.'), h('div.actions', {}, tokenButton())]);
  return withCode(element, fault.code);
}

/** Explains why something, such as "The Object", could not be loaded. */
export function loadFault(fault, what, retry) {
  const again = button('Try again', retry);
  if (wantsToken(fault)) {
    return notice('changed', 'A token is needed',
      h('p', {}, 'The service turned the request away. Enter a token, or another one.'),
      quoted(fault.message), h('div.actions', {}, tokenButton(), again));
  }
  if (fault.code === 'not_found') {
    return notice('neutral', 'No Object here',
      h('p', {}, 'There is nothing at this path, or it is hidden from you.'), h('div.actions', {}, again));
  }
  return withCode(notice('refused', `${what} could not be loaded`,
    fault.status === 404 && h('p', {}, 'No Host answers at this endpoint. Is it the right one?'),
    quoted(fault.message), h('div.actions', {}, again)), fault.code);
}

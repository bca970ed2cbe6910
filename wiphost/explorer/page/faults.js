// Says in words what a Fault means and what to do about it.

import { button, h } from './dom.js';

const AGAIN = 'Nothing was done, and the call was not repeated. Reload, look again, then call if you still mean to. What you typed is kept.';
const INTERFACE_CHANGED = { title: 'The Interface changed', advice: AGAIN, tone: 'changed', reload: true };

const REFUSALS = {
  validator_mismatch: { title: 'The Object changed', advice: AGAIN, tone: 'changed', reload: true },
  interface_mismatch: INTERFACE_CHANGED,
  interface_validator_mismatch: INTERFACE_CHANGED,
  interface_validator_required: INTERFACE_CHANGED,
  operation_not_found: { title: 'No such operation', advice: AGAIN, reload: true },
  validator_required: { title: 'A validator is required', advice: 'Nothing ran. This operation needs the Object’s validator, and the Host had given none.', reload: true },
  not_found: { title: 'Not found', advice: 'Nothing was changed. The Object may be gone, or hidden from you.', reload: true },
  invalid_arguments: { title: 'The arguments were refused', advice: 'Nothing was changed.' },
  invalid_request: { title: 'The request was refused', advice: 'Nothing was changed.' },
  permission_denied: { title: 'Permission denied', advice: 'Nothing was changed. Another token may be allowed to do this.' },
  resource_limit_exceeded: { title: 'Over a limit', advice: 'Nothing was changed. Send less, or ask for less.' },
  internal: { title: 'The Host failed', advice: 'Nothing was changed. The cause is in the Host’s log.' },
};

const UNKNOWN = {
  title: 'Outcome unknown',
  advice: 'The call may or may not have taken effect, and it was not repeated. Reload and look before you call again.',
  tone: 'unknown',
  reload: true,
};

// Echo's own middleware answers a missing token with 400.
const wantsToken = (fault) => [400, 401, 403].includes(fault.status);

/** Returns a box with a title, a code and content. */
export const notice = (tone, title, code, ...content) =>
  h(`div.notice.${tone}`, {}, h('div.verdict', {}, h('strong', {}, title), code && h('code', {}, code)), h('div.content', {}, content));

const said = (fault) => fault.message && h('p.said', {}, fault.message);

const tokenButton = () => button('Enter a token', () => document.getElementById('token').focus());

/** Explains a failed call. reloadButton is offered where a fresh look is the way on. */
export function callFault(fault, reloadButton) {
  if (fault.unsent) return notice('refused', 'The call was not sent', fault.code, h('p', {}, 'The Object could not be checked first.'), said(fault));
  const { title, advice, tone = 'refused', reload } = REFUSALS[fault.code] ?? UNKNOWN;
  return notice(tone, title, fault.code,
    h('p', {}, advice),
    wantsToken(fault) && h('p', {}, 'The service seems to want a token, or another one.'),
    said(fault),
    reload && h('div.actions', {}, reloadButton, wantsToken(fault) && tokenButton()));
}

/** Explains why what, an Object or an Interface, could not be loaded. */
export function loadFault(fault, what, retry) {
  const again = button('Try again', retry);
  if (wantsToken(fault)) {
    return notice('changed', 'Not authorized', undefined,
      h('p', {}, 'The service turned the request away. It may want a token, or another one.'), said(fault), h('div.actions', {}, tokenButton(), again));
  }
  if (fault.code === 'not_found') {
    return notice('neutral', 'No Object here', fault.code,
      h('p', {}, 'There is nothing at this path, or it is hidden from you.'), h('div.actions', {}, again));
  }
  return notice('refused', `The ${what} could not be loaded`, fault.code,
    fault.status === 404 && h('p', {}, 'No Host answers at this endpoint. Is it the right one?'), said(fault), h('div.actions', {}, again));
}

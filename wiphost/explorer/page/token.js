// The user's credential. It lasts as long as the tab, and goes only into a header.

const KEY = `wip-token:${location.pathname.replace(/\/$/, '')}`;

/** The header to send, as {name, scheme, secret}, or undefined. */
export let credential;

/** Uses text as the credential: a bearer token, a value such as "Basic …", or a whole header. */
export function useToken(text) {
  credential = parse(text.trim());
  try {
    sessionStorage.setItem(KEY, text);
  } catch {
    // Where storage is blocked, it lasts until the page is loaded again.
  }
}

export function savedToken() {
  try {
    return sessionStorage.getItem(KEY) ?? '';
  } catch {
    return '';
  }
}

function parse(text) {
  if (text === '') return undefined;
  if (/[^ -~]/.test(text)) throw new Error('The token has a character that a header cannot carry. Was more copied than the token?');
  const [, header, scheme, secret] = /^(?:([\w-]+): +)?((?:Bearer|Basic|Token) +)?(.*)$/i.exec(text);
  const name = header ?? 'Authorization';
  if (!new Request('.', { headers: { [name]: secret } }).headers.has(name)) throw new Error(`A page may not set the header ${name}.`);
  return { name, scheme: scheme ?? (header ? '' : 'Bearer '), secret };
}

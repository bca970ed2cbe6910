// The user's token. It lasts as long as the tab, and goes only into a header.

const STORAGE_KEY = `wip-caller:${location.pathname.replace(/\/$/, '')}`;

let unstored = { token: '', id: 0, admitted: false }; // stands in where the browser blocks storage

function stored() {
  try {
    return JSON.parse(sessionStorage.getItem(STORAGE_KEY)) ?? unstored;
  } catch {
    return unstored;
  }
}

function store(caller) {
  unstored = caller;
  try {
    sessionStorage.setItem(STORAGE_KEY, JSON.stringify(caller));
  } catch {
    // The token then lasts until the page is loaded again.
  }
}

export const savedToken = () => stored().token;

/** Returns a number that changes with the token, and tells nothing of it. */
export const callerID = () => stored().id;

/** Reports whether the Host has shown anything to the saved token, in this tab. */
export const wasAdmitted = () => stored().admitted;

export const noteAdmitted = () => store({ ...stored(), admitted: true });

export const saveToken = (token) => store({ token, id: callerID() + 1, admitted: false });

/** Returns the header {name, scheme, secret} for a bearer token, a value such as "Basic …", or a whole header. */
export function parseToken(text) {
  if (text === '') return undefined;
  if (/[^ -~]/.test(text)) throw new Error('The token has a character that a header cannot carry. Was more copied than the token?');
  const [, header, scheme, secret] = /^(?:([\w-]+): +)?((?:Bearer|Basic|Token) +)?(.*)$/i.exec(text);
  const name = header ?? 'Authorization';
  const isAllowed = new Request('.', { headers: { [name]: secret } }).headers.has(name);
  if (!isAllowed) throw new Error(`A page may not set the header ${name}.`);
  return { name, scheme: scheme ?? (header ? '' : 'Bearer '), secret };
}

// Builds elements. Strings only ever become text nodes, and the page's policy
// makes the browser refuse every way of turning a string into markup.

/** Returns an element; tag may have classes, as in "p.note". Attributes that start with "on" are listeners. */
export function h(tag, attributes = {}, ...children) {
  const [name, ...classes] = tag.split('.');
  const element = document.createElement(name);
  element.classList.add(...classes);
  for (const [key, value] of Object.entries(attributes)) {
    if (key.startsWith('on')) element.addEventListener(key.slice(2), value);
    else setAttribute(element, key, value);
  }
  element.append(...truthy(children));
  return element;
}

/** Sets an attribute, or removes it if value is undefined. */
export function setAttribute(element, name, value) {
  if (value === undefined) element.removeAttribute(name);
  else element.setAttribute(name, value);
}

/** Makes these the children of parent. Those already there are not moved, so they keep the focus. */
export function place(parent, ...children) {
  const wanted = new Set(truthy(children).map((child) => (typeof child === 'string' ? new Text(child) : child)));
  for (const child of [...parent.childNodes]) {
    if (!wanted.has(child)) child.remove();
  }
  let next = parent.firstChild;
  for (const child of wanted) {
    if (child === next) next = next.nextSibling;
    else parent.insertBefore(child, next);
  }
}

// Leaving out what is false lets a caller write `condition && element`.
const truthy = (children) => children.flat(Infinity).filter(Boolean);

export const button = (label, onclick, classes = '') => h(`button${classes}`, { type: 'button', onclick }, label);

export const hint = (...content) => h('span.hint', {}, content);

export function checkbox(label, oninput) {
  const control = h('input', { type: 'checkbox', oninput });
  return { element: h('label.check', {}, control, label), control };
}

/** Returns a button that turns something on and off, and gives changed the new state. */
export function toggleButton(label, changed) {
  const element = button(label, () => {
    const pressed = element.ariaPressed !== 'true';
    element.ariaPressed = String(pressed);
    changed(pressed);
  }, '.quiet');
  element.ariaPressed = 'false';
  return element;
}

let lastID = 0;
export const newID = () => `id${++lastID}`;

export const count = (n) => n.toLocaleString('en');

export const plural = (n, noun) => `${count(n)} ${noun}${n === 1 ? '' : 's'}`;

/** Returns text as a filter compares it: without regard to case or width. */
export const folded = (text) => text.normalize('NFKC').toLowerCase();

const BATCH = 100;

/** Fills parent with the first items, and returns a button that adds more while there are any. */
export function showInBatches(parent, items, render) {
  const addBatch = () => {
    const shown = parent.children.length;
    const added = items.slice(shown, shown + BATCH).map(render);
    parent.append(...added);
    const left = items.length - parent.children.length;
    more.hidden = left === 0;
    more.textContent = `Show more (${count(left)} left)`;
    return added;
  };
  // The button moves far down, or goes, so the focus passes to what it brought.
  const more = button('', () => {
    const [first] = addBatch();
    first.tabIndex = -1;
    first.focus();
  }, '.quiet.more');
  addBatch();
  return more;
}

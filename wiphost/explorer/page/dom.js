// Builds elements. Strings only ever become text nodes, and the page's policy
// makes the browser refuse every way of turning a string into markup.

/** Returns an element; tag may have classes, as in "p.note". Attributes that start with "on" are listeners. */
export function h(tag, attributes = {}, ...children) {
  const [name, ...classes] = tag.split('.');
  const element = document.createElement(name);
  if (classes.length) element.classList.add(...classes);
  for (const [key, value] of Object.entries(attributes)) {
    if (key.startsWith('on')) element.addEventListener(key.slice(2), value);
    else set(element, key, value);
  }
  element.append(...present(children));
  return element;
}

/** Sets an attribute, or removes it if value is undefined. */
export function set(element, name, value) {
  if (value === undefined) element.removeAttribute(name);
  else element.setAttribute(name, value);
}

/** Makes these the children of parent. Those already there are not moved, so they keep the focus. */
export function place(parent, ...children) {
  const wanted = new Set(present(children));
  for (const child of [...parent.childNodes]) if (!wanted.has(child)) child.remove();
  let next = parent.firstChild;
  for (const child of wanted) {
    if (child === next) next = next.nextSibling;
    else parent.insertBefore(child, next);
  }
}

const present = (children) => children.flat(Infinity).filter(Boolean);

export const button = (label, onclick, classes = '') => h(`button${classes}`, { type: 'button', onclick }, label);

let ids = 0;
export const newID = () => `id${++ids}`;

export const count = (n) => n.toLocaleString('en');

export const plural = (n, noun) => `${count(n)} ${noun}${n === 1 ? '' : 's'}`;

/** Returns a button that copies what text() returns. */
export function copyButton(text) {
  const element = button('Copy', async () => {
    try {
      await navigator.clipboard.writeText(text());
      element.textContent = 'Copied';
    } catch {
      element.textContent = 'Select the text to copy it'; // plain HTTP has no clipboard
    }
    setTimeout(() => (element.textContent = 'Copy'), 2000);
  }, '.quiet');
  return element;
}

const PAGE = 100;

/** Fills parent with the first items, and returns a button that adds more while there are any. */
export function paged(parent, items, render) {
  let shown = 0;
  const extend = () => {
    parent.append(...items.slice(shown, shown + PAGE).map(render));
    shown += PAGE;
    more.hidden = shown >= items.length;
    more.textContent = more.hidden ? '' : `Show more (${count(items.length - shown)} left)`;
  };
  const more = button('', extend, '.quiet.more');
  extend();
  return more;
}

// All that one caller has seen and typed: the tree and the pages of Objects. No module
// keeps any of that elsewhere, so ending the Session is enough to forget a caller.

import { fragment, parseFragment } from './address.js';
import { h, place } from './dom.js';
import { claimEntry, isReturn, pushEntry, replaceEntry } from './history.js';
import { Connection } from './host/connection.js';
import { ObjectPage } from './object/page.js';
import { lastName, lineage } from './path.js';
import { noteAdmitted, parseToken } from './token.js';
import { Tree } from './tree/tree.js';

const KEPT_PAGES = 20;
const TITLE = 'WIP Explorer';

// How long "Go to a path" waits to learn of a typo. After that it goes, and the page says what it waits for.
const FIND_TIMEOUT_MS = 3000;

export class Session {
  #frame;
  #pages = new Map(); // by path, the latest last, so that Back finds forms and results as they were left
  #current;
  #started = false;
  #ended = new AbortController();

  /** frame has the elements main, side and endpoint, and the function showTree. */
  constructor(token, frame) {
    this.token = token;
    this.#frame = frame;
    this.connection = new Connection(parseToken(token), this.#ended.signal);
    this.tree = new Tree(this.connection, (path) => this.go(path));
    place(frame.side, this.tree.element);
    place(frame.main, h('p.hint', { 'aria-busy': 'true' }, 'Waiting for the Host…'));
    document.title = TITLE;
  }

  start() {
    if (this.#ended.signal.aborted) return;
    this.#started = true;
    this.followURL();
  }

  end() {
    this.#started = false;
    this.#current?.leave();
    this.#ended.abort();
  }

  /** Starts at as much of path as this caller sees. The rest may be names that only the last caller knows. */
  async startNear(path) {
    const visible = await this.connection.firstExisting(lineage(path).reverse()).catch(() => undefined);
    if (this.#ended.signal.aborted) return;
    replaceEntry(fragment(visible ?? '/'));
    this.start();
  }

  /** Loads the page again if it could not be loaded. */
  retry() {
    if (this.#current?.subject.fault) this.#current.enter({ inspecting: false });
  }

  /** Returns the one of paths that exists, or undefined. If the Host does not say, its page will explain. */
  find(paths) {
    return this.connection.firstExisting(paths, AbortSignal.timeout(FIND_TIMEOUT_MS)).catch(() => paths[0]);
  }

  go(path) {
    if (!this.#started) return;
    if (location.hash !== fragment(path)) pushEntry(fragment(path));
    this.#show({ inspecting: true });
  }

  followURL() {
    if (!this.#started) return;
    const inspecting = !isReturn();
    claimEntry();
    this.#show({ inspecting });
  }

  /** inspecting says that the user asks to see the Object as it is now, and not as they left it. */
  #show({ inspecting }) {
    const address = parseFragment(location.hash);
    const page = this.#page(address.path);
    const arriving = page !== this.#current;
    this.#frame.showTree(false);
    if (arriving) this.#turnTo(page);
    if (arriving || (inspecting && address.operation === undefined)) page.enter({ inspecting });
    page.open(address);
  }

  #page(path) {
    const page = this.#pages.get(path) ?? new ObjectPage(this.connection, path, () => this.#pageLoaded(page));
    this.#pages.delete(path);
    this.#pages.set(path, page);
    if (this.#pages.size > KEPT_PAGES) this.#pages.delete(this.#pages.keys().next().value);
    return page;
  }

  #turnTo(page) {
    const { main } = this.#frame;
    const last = this.#current;
    const focusIsInTree = this.tree.element.contains(document.activeElement) && document.activeElement.checkVisibility();
    last?.leave();
    this.#current = page;
    place(main, page.element);
    document.title = `${lastName(page.subject.path)} · ${TITLE}`;
    if (last && !focusIsInTree) page.restoreFocus();
    page.restoreScroll();
    this.tree.select(page.subject.path);
  }

  #pageLoaded(page) {
    if (page !== this.#current || !this.#started) return;
    this.#frame.endpoint.textContent = this.connection.endpoint.replace(/^https?:\/\//, '');
    const { path, fault } = page.subject;
    if (fault) {
      this.tree.failed(path, fault, page.reader.signal);
    } else {
      noteAdmitted();
      this.tree.reveal(path, page.subject.latest, page.reader.signal);
    }
  }
}

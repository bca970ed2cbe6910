/** How many rows load at once. A browser has six connections to a server, and the user's own calls need some. */
export const AT_ONCE = 4;

/** Runs a task for each element that comes into view, a few at a time. An element that is scrolled past costs nothing. */
export class LazyTasks {
  #tasks = new WeakMap();
  #inView = new Set();
  #started = new WeakSet();
  #running = 0;
  #paused = false;

  #observer = new IntersectionObserver((changes) => {
    for (const { target, isIntersecting } of changes) {
      if (isIntersecting) this.#inView.add(target);
      else this.#inView.delete(target);
    }
    this.#startSome();
  });

  /** task returns a promise, and shows its own failure. */
  add(element, task) {
    this.#tasks.set(element, task);
    this.#observer.observe(element);
  }

  remove(element) {
    this.#observer.unobserve(element);
    this.#inView.delete(element);
  }

  pause() {
    this.#paused = true;
  }

  /** Has every task run again, as its element is or comes into view. */
  restart() {
    this.#paused = false;
    this.#started = new WeakSet();
    this.#startSome();
  }

  #startSome() {
    for (const element of this.#inView) {
      if (this.#paused || this.#running >= AT_ONCE) return;
      if (this.#started.has(element)) continue;
      this.#started.add(element);
      this.#running++;
      this.#tasks.get(element)().finally(() => {
        this.#running--;
        this.#startSome();
      });
    }
  }
}

// State that lives outside Preact, since it changes at every frame.
import { useLayoutEffect, useRef, useState } from "./preact.js";

export class Watched {
  #listeners = new Set();

  /** Gives the function that stops it. */
  watch(listener) {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  set(changes) {
    Object.assign(this, changes);
    for (const listener of [...this.#listeners]) listener();
  }
}

/** `read()`, with the component drawn again whenever that changes. */
export function useWatched(watched, read = () => ({})) {
  const [, redraw] = useState();
  const latest = useRef();
  latest.current = { read, value: read() };
  useLayoutEffect(() => watched.watch(() => latest.current.read() !== latest.current.value && redraw({})), [watched]);
  return latest.current.value;
}

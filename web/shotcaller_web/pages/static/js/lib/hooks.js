// Loading data and running actions from a component.
import { useLayoutEffect, useRef, useState } from "./preact.js";

const RETRY_SECONDS = 3;

/**
 * `{data, error, reload}` of `load()`, called again when `inputs` change and, if
 * `refreshSeconds(data)` gives a number, after that long. The data outlives a failed refresh.
 */
export function useLoaded(load, inputs = [], refreshSeconds = () => null) {
  const [state, setState] = useState({});
  const reload = useRef();
  useLayoutEffect(() => {
    let timer, latest = 0, due = false;
    const whenVisible = () => (document.hidden ? (due = true) : run());
    const catchUp = () => due && whenVisible();
    async function run() {
      clearTimeout(timer);
      due = false;
      const mine = ++latest;
      const { data, error } = await load().then((data) => ({ data }), (error) => ({ error }));
      if (mine !== latest) return;
      setState((before) => (error ? { data: before.data, error } : { data }));
      const seconds = error ? error.status !== 404 && RETRY_SECONDS : refreshSeconds(data);
      if (seconds) timer = setTimeout(whenVisible, 1000 * seconds);
    }
    reload.current = run;
    run();
    document.addEventListener("visibilitychange", catchUp);
    return () => {
      latest++;
      clearTimeout(timer);
      document.removeEventListener("visibilitychange", catchUp);
    };
  }, inputs);
  return { ...state, reload: () => reload.current() };
}

/** `[ref, seen]`: whether the element has yet come near the screen. */
export function useSeen() {
  const ref = useRef();
  const [seen, setSeen] = useState(false);
  useLayoutEffect(() => {
    const note = (entries) => entries.some((entry) => entry.isIntersecting) && setSeen(true);
    const observer = new IntersectionObserver(note, { rootMargin: "200px" });
    observer.observe(ref.current);
    return () => observer.disconnect();
  }, []);
  return [ref, seen];
}

// Keys that work wherever the focus is, except in a field or under a dialog.
import { useLayoutEffect, useRef } from "../../lib/preact.js";

/** `actions` are by `event.key` in lower case. Digits go by their place, as on AZERTY they must. */
export function useKeys(actions) {
  const latest = useRef();
  latest.current = actions;
  useLayoutEffect(() => {
    function pressed(event) {
      const typing = event.target.matches?.("input:not([type=range], [type=radio], [type=checkbox]), textarea");
      if (typing || event.altKey || document.querySelector("dialog[open]")) return;
      const key = /^Digit(\d)$/.exec(event.code)?.[1] ?? event.key.toLowerCase();
      const isBrowsers = (event.ctrlKey || event.metaKey) && key !== "z";
      const isButtons = (key === "enter" || key === " ") && event.target.matches?.(":is(button, a):focus-visible");
      if (isBrowsers || isButtons || !latest.current[key]) return;
      event.preventDefault();
      latest.current[key](event);
    }
    addEventListener("keydown", pressed);
    return () => removeEventListener("keydown", pressed);
  }, []);
}

/** For `onMouseDown`: a button that kept the focus would take the next Space for a click. */
export const keepFocusAway = (event) => event.target.closest("button") && event.preventDefault();

// Painting a canvas, and dragging on it.
import { useLayoutEffect, useRef } from "../lib/preact.js";

/** A ref for a canvas. `start(canvas)` gives a painter, called when `watched` or its size changes. */
export function useCanvas(watched, start) {
  const ref = useRef();
  useLayoutEffect(() => {
    const paint = start(ref.current);
    const observer = new ResizeObserver(() => paint());
    observer.observe(ref.current);
    const stop = watched.watch(paint);
    return () => (stop(), observer.disconnect());
  }, []);
  return ref;
}

/** Follows a pointer from its press. `end` is told whether it moved far enough to be a drag. */
export function dragFrom(press, { move, end }) {
  const [target, over] = [press.currentTarget, new AbortController()];
  let moved = false;
  target.setPointerCapture(press.pointerId);
  const on = (type, listener) => target.addEventListener(type, listener, { signal: over.signal });
  on("pointermove", (event) => {
    moved ||= Math.hypot(event.clientX - press.clientX, event.clientY - press.clientY) > 3;
    if (moved) move(event);
  });
  on("lostpointercapture", () => (over.abort(), end?.(moved)));
}

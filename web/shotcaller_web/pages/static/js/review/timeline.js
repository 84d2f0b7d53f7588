// The timeline: scrubbing, zooming, marking a range and dragging a cut.
import { html, useLayoutEffect, useRef } from "../lib/preact.js";
import { clamp } from "../player/sphere.js";
import { moveCut } from "./actions.js";
import { dragFrom, useCanvas } from "./canvases.js";
import { GUTTER, ROWS, paintScroller, paintTimeline } from "./painting.js";
import { session, transport } from "./session.js";
import { viewport } from "./viewport.js";

const GRIP_PIXELS = 5;

/** At most once for each frame of the screen, and also when the session changes. */
const eachFrame = (paint) => (canvas) => {
  let due = false;
  function soon() {
    if (!due) requestAnimationFrame(() => ((due = false), paint(canvas)));
    due = true;
  }
  session.watch(soon);
  document.fonts.ready.then(soon);
  return soon;
};

export function Timeline() {
  const canvas = useCanvas(viewport, eachFrame(paintTimeline));
  const scroller = useCanvas(viewport, eachFrame(paintScroller));
  const playhead = useRef();
  const width = () => canvas.current.clientWidth - GUTTER;
  const shareOf = ({ clientX }) => (clientX - canvas.current.getBoundingClientRect().left - GUTTER) / width();
  const placeOf = (event) => viewport.start + shareOf(event) * viewport.span;
  const frameOf = (event) => clamp(Math.floor(placeOf(event)), 0, session.length - 1);

  useLayoutEffect(() => {
    let last;
    function place() {
      if (last !== (last = transport.frame)) viewport.reveal(last);
      const share = (transport.frame - viewport.start) / viewport.span;
      Object.assign(playhead.current.style, { left: `${100 * share}%`, width: `${100 / viewport.span}%` });
    }
    for (const watched of [transport, viewport, session]) watched.watch(place);
  }, []);

  /** The two shots whose cut is under the pointer, if they are wide enough to tell apart. */
  function cutUnder(event) {
    const [{ programme }, reach] = [session, (GRIP_PIXELS * viewport.span) / width()];
    const index = programme.indexAt(placeOf(event) + reach);
    const [before, after] = [programme.shots[index - 1], programme.shots[index]];
    const inRow = event.offsetY >= ROWS.shots[0] && event.offsetY < ROWS.shots[0] + ROWS.shots[1];
    const isNear = before?.end === after?.start && placeOf(event) - after?.start <= reach;
    return session.canCorrect && inRow && isNear && after.end - before.start > 4 * reach ? { before, after } : null;
  }

  function press(event) {
    if (event.button || shareOf(event) < 0) return;
    const [cut, anchor] = [cutUnder(event), frameOf(event)];
    transport.pause();
    transport.seek(cut ? cut.after.start : anchor);
    if (cut) {
      const move = (now) => transport.seek(clamp(Math.round(placeOf(now)), cut.before.start + 1, cut.after.end - 1));
      return dragFrom(event, { move, end: () => transport.frame !== cut.after.start && moveCut(cut.after.start, transport.frame) });
    }
    dragFrom(event, {
      move(now) {
        transport.seek(frameOf(now));
        if (event.shiftKey) session.set({ marks: { first: Math.min(anchor, frameOf(now)), last: Math.max(anchor, frameOf(now)) } });
      },
    });
  }

  function wheel(event) {
    event.preventDefault();
    const [across, down] = [event.deltaX, event.deltaY].map((delta) => delta * (event.deltaMode ? 16 : 1));
    if (event.shiftKey || Math.abs(across) > Math.abs(down)) viewport.moveTo(viewport.start + ((across || down) * viewport.span) / width());
    else viewport.zoom(Math.exp(clamp(down * (event.ctrlKey ? 0.01 : 0.003), -1, 1)), placeOf(event));
  }

  function scroll(event) {
    const at = (now) => shareOf(now) * session.length;
    const inside = at(event) - viewport.start;
    const held = inside >= 0 && inside <= viewport.span ? inside : viewport.span / 2;
    viewport.moveTo(at(event) - held);
    dragFrom(event, { move: (now) => viewport.moveTo(at(now) - held) });
  }

  const hover = (event) => event.buttons || (event.target.style.cursor = cutUnder(event) ? "col-resize" : "");
  return html`
    <section class="timeline" aria-label="Timeline" data-evidence=${session.evidence?.available || undefined} style=${{ "--labels": `${GUTTER}px` }} onWheel=${wheel}>
      <canvas ref=${canvas} class="lanes" onPointerDown=${press} onPointerMove=${hover} />
      <div class="over"><div ref=${playhead} class="playhead" /></div>
      <canvas ref=${scroller} class="scroller" onPointerDown=${scroll} />
    </section>`;
}

// The pictures: the programme, and beside it the whole sphere or every angle.
import { percent, seriesColour } from "../lib/format.js";
import { html, useRef } from "../lib/preact.js";
import { token } from "../lib/tokens.js";
import { useWatched } from "../lib/watching.js";
import { Monitor } from "../player/monitor.js";
import { Overlay } from "../player/overlay.js";
import { boxAt, clamp, directionInView } from "../player/sphere.js";
import { Badge } from "../ui/feedback.js";
import { follow, pinView, take } from "./actions.js";
import { dragFrom, useCanvas } from "./canvases.js";
import { kindColour } from "./painting.js";
import { session, transport } from "./session.js";

const [NARROWEST_FOV, WIDEST_FOV] = [5, 160];
const SCROLL_REST_MS = 300;

/** A painter that draws only when what it would draw has changed. */
const monitorOf = (panesOf, aspectOf, after) => (canvas) => {
  const monitor = new Monitor(canvas);
  let drawn;
  return () => {
    const layers = transport.layers(panesOf());
    const look = JSON.stringify([canvas.clientWidth, canvas.clientHeight, layers.map((layer) => ({ ...layer, clock: [layer.clock.frame, layer.clock.pictures] }))]);
    if (drawn !== (drawn = look)) monitor.draw(layers, aspectOf?.());
    after?.(canvas);
  };
};

const Screen = ({ aspect, children, ...rest }) => html`
  <div class="fitted"><div class="picture" style=${{ "--aspect": aspect }} ...${rest}>${children}</div></div>`;

/**
 * Handlers that steer a 360° edit: a click follows, and a drag or a scroll pins the view.
 * `directionOf(event)` is where the pointer is, and `dragged(view, press, event)` the new view.
 */
function useSteering(directionOf, dragged) {
  const resting = useRef();
  const viewNow = () => transport.panes()[0]?.view;
  const preview = (view) => transport.show({ view, start: transport.frame, end: transport.frame + 1 });
  function onPointerDown(press) {
    if (press.button) return;
    const [frame, view, direction] = [transport.shown, viewNow(), directionOf(press)];
    const subject = direction && (boxAt(session.boxesAt(frame), direction) ?? direction);
    dragFrom(press, {
      move: (event) => view && (transport.pause(), preview(dragged(view, press, event))),
      end: (moved) => (moved ? transport.draft?.view && pinView(transport.draft) : subject && follow(frame, subject)),
    });
  }
  function onWheel(event) {
    event.preventDefault();
    transport.pause();
    const view = viewNow();
    if (!view) return;
    preview({ ...view, fov: clamp(view.fov * Math.exp(event.deltaY * (event.deltaMode ? 0.016 : 0.001)), NARROWEST_FOV, WIDEST_FOV) });
    clearTimeout(resting.current);
    resting.current = setTimeout(pinView, SCROLL_REST_MS, transport.draft);
  }
  return session.canCorrect && session.programme.isSphere ? { onPointerDown, onWheel, "data-steers": true } : {};
}

function Reason() {
  const shot = useWatched(transport, () => transport.programme.shotAt(transport.frame));
  const camera = shot && transport.programme.cameraOf(shot);
  return html`
    <p class="caption row" aria-label="This shot">
      ${camera && html`<strong class="named" style=${{ "--tone": seriesColour(transport.programme.colourIndex(camera)) }}>${!shot.reason.startsWith(camera) && camera}</strong>`}
      <span class="clip">${shot ? shot.reason : "Left out of the programme"}</span>
      ${shot?.confidence < 1 && html`<${Badge} tone=${shot.confidence < 0.5 ? "bad" : ""}>${percent(shot.confidence)} sure<//>`}
    </p>`;
}

function ProgrammeMonitor() {
  // For tests and benchmarks, which wait until the screen holds a given frame of a given version.
  const note = ({ dataset }) => Object.assign(dataset, {
    frame: transport.settled ? transport.frame : "", version: transport.draft ? "" : transport.programme.number,
  });
  const canvas = useCanvas(transport, monitorOf(() => transport.panes(), () => transport.programme.aspect, note));
  const programme = useWatched(transport, () => transport.programme);
  function directionOf({ clientX, clientY }) {
    const [{ left, top, width, height }, view] = [canvas.current.getBoundingClientRect(), transport.panes()[0]?.view];
    const direction = view && directionInView(view, programme.aspect, (2 * (clientX - left)) / width - 1, 1 - (2 * (clientY - top)) / height);
    // Here, only a click on somebody is a correction.
    return direction && boxAt(session.boxesAt(transport.shown), direction);
  }
  function dragged(view, press, { clientX, clientY }) {
    const perPixel = view.fov / canvas.current.clientWidth;
    return { ...view, yaw: view.yaw - (clientX - press.clientX) * perPixel, pitch: clamp(view.pitch + (clientY - press.clientY) * perPixel, -90, 90) };
  }
  const isPreparing = Object.values(programme.proxies).some(({ url }) => !url);
  const label = session.compared?.onAir ? `Version ${programme.number}` : isPreparing && "The review copies are still being made";
  return html`
    <section class="monitor programme" aria-label="Programme">
      <${Screen} aspect=${programme.aspect} ...${useSteering(directionOf, dragged)}>
        <canvas ref=${canvas} />${label && html`<span class="stamp">${label}</span>`}
      <//>
      <${Reason} />
    </section>`;
}

function Panorama() {
  const picture = useCanvas(transport, monitorOf(() => [{ source: transport.programme.pictureAt(transport.frame) }]));
  const state = useRef({}).current;
  const lines = useCanvas(transport, (canvas) => {
    const overlay = (state.overlay = new Overlay(canvas));
    return () => {
      const [boxes, view] = [session.boxesAt(transport.shown), transport.panes()[0]?.view];
      const pointed = state.pointer && boxAt(boxes, state.pointer);
      overlay.clear();
      for (const box of boxes) overlay.box(box, box === pointed ? { colour: token("text"), width: 2.5 } : { colour: kindColour(box.kind) });
      if (view) overlay.view(view, transport.programme.aspect, { colour: token("accent"), width: 2 });
      canvas.dataset.boxes = boxes.length;
    };
  });
  const directionOf = (event) => state.overlay.directionOf(event);
  const steering = useSteering(directionOf, (view, press, event) => ({ ...view, ...directionOf(event) }));
  const point = (event) => ((state.pointer = event && session.canCorrect && directionOf(event)), transport.set({}));
  return html`
    <section class="monitor panorama" aria-label="Panorama">
      <${Screen} aspect=${2} ...${steering} onPointerMove=${point} onPointerLeave=${() => point()}>
        <canvas ref=${picture} /><canvas ref=${lines} />
      <//>
      <p class="caption faint clip">${session.canCorrect && "Click someone to follow them from here. Drag to aim, and scroll to zoom."}</p>
    </section>`;
}

/** All in one canvas, since a page may have only a few WebGL contexts. */
function Angles() {
  const grid = () => {
    const count = transport.programme.cameras.length;
    const columns = Math.round(Math.sqrt(count));
    return [columns, Math.ceil(count / columns)];
  };
  const canvas = useCanvas(transport, monitorOf(() => {
    const [{ programme, frame }, [columns, rows]] = [transport, grid()];
    return programme.cameras.flatMap((camera, index) => programme.anglePanes(camera, frame).map((pane) => {
      const { left = 0, top = 0, right = 1, bottom = 1 } = pane.area ?? {};
      const [x, y] = [(side) => ((index % columns) + side) / columns, (side) => (Math.floor(index / columns) + side) / rows];
      return { ...pane, area: { left: x(left), top: y(top), right: x(right), bottom: y(bottom) } };
    }));
  }));
  const onAir = useWatched(transport, () => {
    const shot = transport.programme.shotAt(transport.frame);
    return transport.draft?.camera ?? (shot && transport.programme.cameraOf(shot));
  });
  const [{ programme }, [columns, rows]] = [transport, grid()];
  return html`
    <section class="monitor angles" aria-label="Angles">
      <${Screen} aspect=${(programme.aspect * columns) / rows}>
        <canvas ref=${canvas} />
        <div class="wall" style=${{ gridTemplate: `repeat(${rows}, 1fr) / repeat(${columns}, 1fr)` }}>
          ${programme.cameras.map((camera, index) => html`
            <button key=${camera} aria-label="Take ${camera}" aria-pressed=${camera === onAir} disabled=${!session.canCorrect}
              style=${{ "--tone": seriesColour(programme.colourIndex(camera)) }} onClick=${(event) => take(camera, event.shiftKey)}>
              <span class="stamp">${index < 9 && html`<kbd>${index + 1}</kbd>`}<span class="clip">${camera}</span></span>
            </button>`)}
        </div>
      <//>
      <p class="caption faint clip">${session.canCorrect && "Press a number for this shot, or with Shift to cut here."}</p>
    </section>`;
}

export function Monitors() {
  const { isSphere, cameras } = session.programme;
  return html`
    <div class="monitors">
      ${isSphere && html`<${Panorama} />`}
      <${ProgrammeMonitor} />
      ${cameras.length > 0 && html`<${Angles} />`}
    </div>`;
}

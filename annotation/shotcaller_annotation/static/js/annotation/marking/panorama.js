// The whole sphere, with a margin on each side that repeats the other, and the view beside it.
import { html, useLayoutEffect, useRef, useState } from "../../lib/preact.js";
import { token } from "../../lib/tokens.js";
import { Monitor, fitCanvas } from "../../player/monitor.js";
import { Overlay } from "../../player/overlay.js";
import { boxAt, wrap } from "../../player/sphere.js";
import { Button } from "../../ui/buttons.js";
import { Choices } from "../../ui/fields.js";
import { useKeys } from "./keys.js";
import { NOTHING, POINTER } from "./marking.js";
import { answerToken } from "./timeline.js";
import { boxesAt, directionOf } from "./tracks.js";

const SPAN_DEGREES = 420;
const TURN_DEGREES = 45;
const [FOV, ASPECT] = [65.5, 4 / 3];
const TOOLS = [{ value: "object", text: "Click an object" }, { value: POINTER, text: "Use the pointer" }];

/** The overlay's own canvas is unseen. It lies where one turn of the sphere does. */
function draw({ overlay, canvas, monitor }, marking, { turn, others, picks }) {
  const { frame, pointer, clock, material } = marking;
  const boxes = picks ? boxesAt(material.boxes, frame) : [];
  const marked = directionOf(marking.marks[frame], material.boxes, frame);
  const hovered = pointer && boxAt(boxes, pointer);
  const aim = marked ?? (marking.marks[frame] === NOTHING ? null : (hovered ?? pointer));
  overlay.clear();
  for (const box of boxes) {
    const isFollowed = box.number === marking.marks[frame];
    overlay.box(box, { colour: isFollowed ? token("accent") : "#fff", width: box === hovered ? 3 : 1.5 });
  }
  others.forEach(({ marks }, index) => {
    const at = directionOf(marks[frame], [], frame);
    if (at) overlay.cross(at, { colour: token(answerToken(index)), width: 3 }, 2.5);
  });
  const view = aim && { yaw: aim.yaw, pitch: aim.pitch, roll: 0, fov: FOV };
  if (view) overlay.view(view, ASPECT, { colour: token("accent"), width: 2, dash: marked ? [] : [6, 6] });
  if (marked) overlay.cross(marked, { colour: token("accent"), width: 2 }, 2);
  if (pointer) overlay.cross(pointer, { colour: "#fff", width: 1 }, 9);

  fitCanvas(canvas);
  const [pen, degree] = [canvas.getContext("2d"), canvas.width / SPAN_DEGREES];
  for (const start of [-540, -180, 180]) {
    const place = [(SPAN_DEGREES / 2 + start - turn) * degree, 0, 360 * degree + 1, canvas.height];
    for (const layer of [clock.video, overlay.canvas]) pen.drawImage(layer, ...place);
  }
  pen.fillStyle = "#0004";
  const margin = ((SPAN_DEGREES - 360) / 2) * degree;
  for (const left of [0, canvas.width - margin]) pen.fillRect(left, 0, margin, canvas.height);
  monitor.draw(view ? [{ clock, view }] : [], ASPECT);
}

function adviceFor({ hand, playing, hasLostTrack, marks, frame }, tool) {
  if (hasLostTrack) return "The object was lost here. Click it again, or click where it is and follow it with the pointer.";
  if (playing && hand === POINTER) return "Keep the pointer on it. Click to pause.";
  if (playing) return hand === null ? "Watching. Click to mark from here on." : "Click again only when the subject changes.";
  if (!marks.includes(null)) return "Every frame is marked. Watch it through, redo a stretch, or send it.";
  if (hand !== null) return "Paused. Press Space to carry on, or click to choose again.";
  if (marks[frame] !== null) return "Click to redo from here, or play to watch.";
  return tool === POINTER ? "Click on the subject, and follow it with the pointer." : "Click the box of the subject. If it has none, click on it and follow it with the pointer.";
}

export function Panorama({ marking, others, controls, children }) {
  const [canvas, sphere, preview, parts] = [useRef(), useRef(), useRef(), useRef()];
  const { boxes } = marking.material;
  const [turn, setTurn] = useState(0);
  const [chosenTool, setTool] = useState(localStorage.getItem("annotation tool") ?? "object");
  const tool = boxes.length ? chosenTool : POINTER;
  const isFollowing = marking.playing && marking.hand === POINTER;
  useLayoutEffect(() => {
    parts.current ??= { overlay: new Overlay(sphere.current), canvas: canvas.current, monitor: new Monitor(preview.current) };
    draw(parts.current, marking, { turn, others, picks: tool !== POINTER });
  });

  const move = (event) => marking.point(parts.current.overlay.directionOf(event));
  function press(event) {
    if (event.button) return;
    move(event);
    const box = tool !== POINTER && boxAt(boxesAt(boxes, marking.frame), marking.pointer);
    const hand = box ? box.number : POINTER;
    if (event.shiftKey) marking.stamp(hand);
    else if (isFollowing && !box) marking.pause();
    else marking.take(hand);
  }
  function leave({ clientX }) {
    if (marking.playing && marking.hand === POINTER) {
      marking.pause();
      const { left, right } = canvas.current.getBoundingClientRect();
      if (clientX <= left || clientX >= right) setTurn(marking.pointer.yaw);
    }
    marking.point(null);
  }
  const turnBy = (sign) => () => {
    if (isFollowing) marking.pause();
    setTurn(wrap(turn + sign * TURN_DEGREES));
  };
  const choose = (value) => (localStorage.setItem("annotation tool", value), setTool(value));
  useKeys({ a: turnBy(-1), d: turnBy(1), t: () => choose(tool === POINTER ? "object" : POINTER) });

  const place = { left: `${(100 * (SPAN_DEGREES / 2 - 180 - turn)) / SPAN_DEGREES}%`, width: `${36000 / SPAN_DEGREES}%` };
  const mark = marking.marks[marking.frame];
  return html`
    <div class="bench" style=${{ "--shape": SPAN_DEGREES / 180 }}>
      <div class="stack tight">
        <div class="scene ${marking.playing && marking.hand !== null ? "writing" : ""}">
          <canvas ref=${sphere} class="sphere" style=${place} />
          <canvas ref=${canvas} class="panorama" role="img" aria-label="Panorama"
            onPointerMove=${move} onPointerDown=${press} onPointerLeave=${leave} />
        </div>
        <p class="advice ${marking.hasLostTrack ? "lost" : ""}" role="status">${adviceFor(marking, tool)}</p>
        ${controls}
      </div>
      <aside class="stack">
        <figure class="framed">
          <canvas ref=${preview} role="img" aria-label="What a viewer would see" />
          <figcaption>${mark === NOTHING ? "Nothing here" : mark === null ? "Not marked yet" : "What a viewer would see"}</figcaption>
        </figure>
        ${boxes.length > 0 && html`<${Choices} label=${html`How to mark <kbd>T</kbd>`} options=${TOOLS} value=${tool} onChange=${choose} />`}
        <div class="row wrap">
          <${Button} onClick=${() => marking.take(NOTHING)}>Nothing here <kbd>N</kbd><//>
          <span class="grow turning faint small">Turn</span>
          <${Button} look="small" label="Turn the panorama left" onClick=${turnBy(-1)}>← <kbd>A</kbd><//>
          <${Button} look="small" label="Turn the panorama right" onClick=${turnBy(1)}><kbd>D</kbd> →<//>
        </div>
        ${children}
      </aside>
    </div>`;
}

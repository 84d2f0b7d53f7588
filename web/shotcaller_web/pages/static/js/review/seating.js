// The floor plan, on which people and screens are dragged to their places.
import { seriesColour } from "../lib/format.js";
import { html, useState } from "../lib/preact.js";
import { clamp } from "../player/sphere.js";
import { dragFrom } from "./canvases.js";
import { session } from "./session.js";

const NUDGES = { ArrowLeft: [-0.2, 0], ArrowRight: [0.2, 0], ArrowUp: [0, 0.2], ArrowDown: [0, -0.2] };

export function Seating() {
  const { cast } = session.programme;
  const [held, setHeld] = useState({});
  // Those with no place yet are shown round a table. Seats count only when everyone has one.
  const round = (index) => [Math.cos, Math.sin].map((side) => Number((1.1 * side((2 * Math.PI * index) / cast.people.length)).toFixed(2)));
  const marks = [
    ...cast.people.map(({ name, seat }, index) => ({ name, known: seat, place: seat ?? round(index), tone: seriesColour(index), isSeat: true })),
    { name: "slides", known: cast.slides, place: cast.slides ?? [1, 2.2] },
    { name: "whiteboard", known: cast.whiteboard, place: cast.whiteboard ?? [-1, 2.2] },
  ];
  const extent = (axis) => [Math.min, Math.max].map((pick) => pick(...marks.map(({ place }) => place[axis])));
  const [[left, right], [near, far]] = [extent(0), extent(1)];
  const [middle, side] = [[(left + right) / 2, (near + far) / 2], 1.35 * Math.max(right - left, far - near, 3)];

  async function send(name, place) {
    const others = marks.filter(({ isSeat, known }) => isSeat && !known).map((mark) => [mark.name, mark.place]);
    setHeld({ [name]: place });
    await session.correct({ seats: { ...Object.fromEntries(others), [name]: place.map((metres) => Number(metres.toFixed(2))) } });
    setHeld({});
  }
  function press(event, name) {
    const floor = event.currentTarget.parentElement.getBoundingClientRect();
    let place;
    function move({ clientX, clientY }) {
      const shares = [(clientX - floor.left) / floor.width, (floor.bottom - clientY) / floor.height];
      place = shares.map((share, axis) => middle[axis] + side * (clamp(share, 0, 1) - 0.5));
      setHeld({ [name]: place });
    }
    if (session.canCorrect) dragFrom(event, { move, end: (moved) => moved && send(name, place) });
  }
  function nudge(event, name, place) {
    if (!NUDGES[event.key]) return;
    event.preventDefault();
    event.stopPropagation();
    send(name, place.map((metres, axis) => metres + NUDGES[event.key][axis]));
  }
  return html`
    <div class="floor">
      ${marks.map(({ name, known, place, tone }) => {
        const [x, y] = (held[name] ?? place).map((metres, axis) => `${50 + (100 * (metres - middle[axis])) / side}%`);
        return html`
          <button key=${name} class=${known ? "" : "unplaced"} aria-label="Place of ${name}" style=${{ left: x, bottom: y, "--tone": tone }}
            onPointerDown=${(event) => press(event, name)} onKeyDown=${(event) => nudge(event, name, held[name] ?? place)}>${name}</button>`;
      })}
    </div>`;
}

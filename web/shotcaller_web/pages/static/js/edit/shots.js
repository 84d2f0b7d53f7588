// An edit's shots: as a line under the player, and as a list with each one's reason.
import { clock, count, framesPerSecond, percent, seriesColour } from "../lib/format.js";
import { html, useLayoutEffect, useMemo, useRef } from "../lib/preact.js";
import { Badge } from "../ui/feedback.js";

const DOUBTFUL_BELOW = 0.5;

/** As in the overview: a close-up has its person's colour, and any other camera is grey. */
function colourOf(camera, cast, cameras) {
  if (!cast) return seriesColour(cameras.indexOf(camera));
  const shown = cast.cameras.find(({ name }) => name === camera)?.shows ?? [];
  const person = shown.length === 1 ? cast.people.findIndex(({ name }) => name === shown[0]) : -1;
  return person < 0 ? "var(--muted)" : seriesColour(person);
}

/** The shots laid end to end, in the programme's seconds. */
export function programmeOf(plan) {
  const rate = framesPerSecond(plan.rate);
  const cameras = new Map(plan.sources.map((source) => [source.id, source.camera ?? source.path]));
  const order = [...new Set(cameras.values())];
  let frame = 0;
  return plan.shots.map(({ source, camera: virtual, start, end, reason, confidence = 1 }) => {
    const [camera, first] = [virtual ?? cameras.get(source), frame];
    frame += end - start;
    const colour = colourOf(camera, plan.cast, order);
    // `entry` is half a frame in, where no rounding can show the shot before.
    return { camera, reason, confidence, colour, start: first / rate, end: frame / rate, entry: (first + 0.5) / rate };
  });
}

export function ShotLine({ shots, second, onSeek }) {
  const { end } = shots.at(-1);
  const blocks = useMemo(() => shots.map((shot) => {
    const share = (shot.end - shot.start) / end;
    const style = { left: `${(100 * shot.start) / end}%`, width: `${100 * share}%`, "--colour": shot.colour };
    return html`<span style=${style} title=${shot.reason}>${share > 0.04 && shot.camera}</span>`;
  }), [shots]);
  function seek({ clientX, currentTarget }) {
    const { left, width } = currentTarget.getBoundingClientRect();
    onSeek((end * (clientX - left)) / width);
  }
  // The list and the player give the same control to the keyboard.
  return html`
    <div class="shotline" aria-hidden="true" onClick=${seek}>
      ${blocks}<div class="playhead" style=${{ left: `${(100 * second) / end}%` }} />
    </div>`;
}

const Shot = ({ shot, isCurrent, onSeek }) => html`
  <li style=${{ "--colour": shot.colour }}>
    <button aria-current=${isCurrent} tabindex=${isCurrent ? 0 : -1} onClick=${() => onSeek(shot.entry)}>
      <span class="row">
        <span class="swatch" /><strong class="clip">${shot.camera}</strong>
        ${shot.confidence < DOUBTFUL_BELOW && html`<${Badge} tone="busy">${percent(shot.confidence)} sure<//>`}
        <span class="grow" />
        <span class="faint small figures">${clock(shot.start)} · ${(shot.end - shot.start).toFixed(1)} s</span>
      </span>
      <span class="reason muted small">${shot.reason}</span>
    </button>
  </li>`;

/** One stop for Tab, however many shots: the arrow keys move within it. */
export function ShotList({ shots, second, onSeek }) {
  const list = useRef();
  const current = Math.max(0, shots.findLastIndex((shot) => shot.start <= second));
  const row = (index, isCurrent) => html`<${Shot} key=${index} shot=${shots[index]} isCurrent=${isCurrent} onSeek=${onSeek} />`;
  const resting = useMemo(() => shots.map((_, index) => row(index, false)), [shots]);
  useLayoutEffect(() => {
    const [box, item] = [list.current, list.current.children[current]];
    if (box.contains(document.activeElement)) item.firstChild.focus({ preventScroll: true });
    const above = item.offsetTop - box.scrollTop;
    if (above < 0 || above + item.offsetHeight > box.clientHeight) box.scrollTop = item.offsetTop - box.clientHeight / 3;
  }, [current]);
  function step(event) {
    const shot = shots[{ ArrowUp: current - 1, ArrowDown: current + 1, Home: 0, End: shots.length - 1 }[event.key]];
    if (!shot) return;
    event.preventDefault();
    onSeek(shot.entry);
  }
  return html`
    <section class="card shots" aria-label="Shots">
      <header class="row"><h2 class="grow">Shots</h2><span class="faint small figures">${(current + 1).toLocaleString("en")} of ${count(shots.length, "shot")}</span></header>
      <ol ref=${list} onKeyDown=${step}>${resting.with(current, row(current, true))}</ol>
    </section>`;
}

// The side panel's lists of moments: doubts, shots and pins.
import { count, percent, seriesColour } from "../lib/format.js";
import { html, useLayoutEffect, useRef, useState } from "../lib/preact.js";
import { useWatched } from "../lib/watching.js";
import { Button } from "../ui/buttons.js";
import { Empty } from "../ui/feedback.js";
import * as act from "./actions.js";
import { Tool } from "./controls.js";
import { session, transport } from "./session.js";

const ROW_PIXELS = 54;
const PIN_NAMES = { follow: "Follow a subject", view: "View", cut: "Cut", join: "No cut", remove: "Removed" };

/** Only the rows that can be seen exist. The `current` one is kept in sight. */
export function LongList({ rows, label, current = -1, children: draw }) {
  const ref = useRef();
  const [first, setFirst] = useState(0);
  useLayoutEffect(() => {
    const [list, top] = [ref.current, current * ROW_PIXELS];
    if (current >= 0 && (top < list.scrollTop || top + ROW_PIXELS > list.scrollTop + list.clientHeight)) list.scrollTop = top - ROW_PIXELS;
  }, [current]);
  const start = Math.min(first, Math.max(rows.length - 1, 0));
  return html`
    <div ref=${ref} class="scrolling" onScroll=${({ target }) => setFirst(Math.max(Math.floor(target.scrollTop / ROW_PIXELS) - 3, 0))}>
      <ol class="moments" aria-label=${label} style=${{ height: rows.length * ROW_PIXELS + "px", paddingTop: start * ROW_PIXELS + "px", "--row": `${ROW_PIXELS}px` }}>
        ${rows.slice(start, start + Math.ceil(innerHeight / ROW_PIXELS)).map((row, index) => html`
          <li key=${start + index} aria-current=${start + index === current}>${draw(row)}</li>`)}
      </ol>
    </div>`;
}

export function Moment({ title, start, end, detail, tone, dim, onClick = () => transport.seek(start) }) {
  const { programme } = session;
  const length = end && `${((end - start) / programme.rate).toFixed(1)} s`;
  return html`
    <button class="moment grow ${dim ? "dim" : ""}" style=${{ "--tone": tone }} title=${title} onClick=${onClick}>
      <span class="clip">${title}</span>
      <span class="clip faint small figures">${[programme.timecode(start), length, detail].filter(Boolean).join(" · ")}</span>
    </button>`;
}

export function Doubts() {
  const { doubts, cast } = session.programme;
  const current = useWatched(transport, () => doubts.indexOf(act.doubtHere()));
  if (!doubts.length) return html`<${Empty} icon="check" title="Nothing to check">The director had no close calls.<//>`;
  const left = doubts.filter(({ start }) => !session.seen.has(start)).length;
  const keep = ({ start, end }) => session.correct({ pins: [{ kind: "lock", start, end }] });
  return html`
    <header class="row">
      <span class="grow faint small">${count(left, "moment")} to check, least sure first</span>
      <${Button} look="small" onClick=${act.nextDoubt} disabled=${!left}>Next <kbd>N</kbd><//>
    </header>
    <${LongList} rows=${doubts} label="Doubtful moments" current=${current}>
      ${(doubt) => html`
        <${Moment} ...${doubt} title=${doubt.reason} tone="color-mix(in srgb, var(--bad) ${100 - 140 * doubt.confidence}%, transparent)"
          dim=${session.seen.has(doubt.start)} onClick=${() => act.showDoubt(doubt)} />
        ${session.canCorrect && doubt.fix && html`
          <${Tool} look="small" keys="F" title=${cast ? `Show ${doubt.fix.camera} here` : "Follow it from here"}
            does=${() => (act.showDoubt(doubt), act.fixDoubt(doubt))}><span class="clip">${cast ? `Take ${doubt.fix.camera}` : "Follow"}</span><//>`}
        ${session.canCorrect && cast && html`<${Tool} icon="check" label="Keep it as it is" does=${() => keep(doubt)} />`}`}
    <//>`;
}

export function Shots() {
  const { programme } = session;
  const current = useWatched(transport, () => programme.indexAt(transport.frame));
  return html`
    <${LongList} rows=${programme.shots} label="Shots" current=${current}>
      ${(shot) => {
        const camera = programme.cameraOf(shot);
        return html`
          <${Moment} start=${shot.start} end=${shot.end} title=${shot.reason || shot.source} tone=${camera && seriesColour(programme.colourIndex(camera))}
            detail=${[camera, `${percent(shot.confidence)} sure`].filter(Boolean).join(" · ")} />`;
      }}
    <//>`;
}

export function Pins() {
  const startOf = (pin) => pin.frame ?? pin.start;
  const pins = [...session.programme.pins].sort((one, other) => startOf(one) - startOf(other));
  if (!pins.length) return html`<${Empty} icon="pencil" title="No pins yet">Each correction is a pin, which the director keeps exactly and solves around.<//>`;
  const titleOf = ({ kind, camera, start, end }) =>
    camera ? `Show ${camera}` : start === 0 ? "In point" : end > session.length ? "Out point" : PIN_NAMES[kind];
  return html`
    <${LongList} rows=${pins} label="Pins">
      ${(pin) => html`
        <${Moment} title=${titleOf(pin)} start=${startOf(pin)} end=${pin.end && Math.min(pin.end, session.length)} tone="var(--accent)"
          detail=${"yaw" in pin && `${Math.round(pin.yaw)}°, ${Math.round(pin.pitch)}°`} />
        ${session.canCorrect && html`<${Tool} icon="close" label="Remove this pin" does=${() => session.correct({ unpin: [pin] })} />`}`}
    <//>`;
}

// The bar between the pictures and the timeline.
import { html } from "../lib/preact.js";
import { useWatched } from "../lib/watching.js";
import { sizeOf } from "../jobs/options.js";
import { Button } from "../ui/buttons.js";
import * as act from "./actions.js";
import { showKeys } from "./keys.js";
import { session, transport } from "./session.js";
import { viewport } from "./viewport.js";

const SHAPES = { "16:9": 16 / 9, "9:16": 9 / 16, "1:1": 1 };

/** `onClick` gives nothing to wait for, so that a button can be pressed again at once. */
export const Tool = ({ does, keys, title, ...rest }) => html`
  <${Button} look="quiet small" title=${`${title ?? rest.label}${keys ? ` (${keys})` : ""}`} onClick=${() => void does()} ...${rest} />`;

function Clock() {
  const frame = useWatched(transport, () => transport.frame);
  const speed = useWatched(transport, () => transport.speed);
  return html`
    <${Button} look="primary" icon=${speed ? "pause" : "play"} label=${speed ? "Pause" : "Play"} onClick=${act.toggle} />
    <${Tool} icon="next" label="Next cut" keys="↓" does=${() => act.toCut(1)} />
    <span class="timecode" role="timer" aria-label="Timecode" title="Frame ${frame} of the recording">${session.programme.timecode(frame)}</span>
    <span class="speed faint small">${speed !== 0 && speed !== 1 && `${speed}×`}</span>`;
}

export function Shapes() {
  const { aspect, size } = session.programme;
  return html`
    <div class="segments" role="group" aria-label="Shape">
      ${Object.entries(SHAPES).map(([shape, ratio]) => html`
        <button aria-pressed=${Math.abs(aspect / ratio - 1) < 0.01} disabled=${!session.canCorrect}
          onClick=${() => session.correct({ size: sizeOf({ shape, side: Math.min(...size) }) })}>${shape}</button>`)}
    </div>`;
}

function CutTool() {
  const isOnCut = useWatched(transport, act.isOnCut);
  const words = isOnCut ? "Remove cut" : "Add cut";
  return html`<${Tool} icon="cut" title=${words} keys="C" does=${act.toggleCut}>${words}<//>`;
}

function Corrections() {
  const { programme, range } = session;
  const what = range ? "the marked range" : "this shot";
  return html`
    <${Tool} title="Mark the first frame of a range" keys="I" does=${() => act.mark("first")}>In<//>
    <${Tool} title="Mark the last frame of a range" keys="O" does=${() => act.mark("last")}>Out<//>
    ${range && html`
      <span class="badge figures">${programme.timecode(range.start)} – ${programme.timecode(range.end - 1)}</span>
      <${Tool} icon="close" label="Clear the marks" keys="Esc" does=${act.clearMarks} />
      <${Tool} title="Start and end the programme at the marks" keys="T" does=${act.trim}>Trim<//>`}
    <hr />
    ${programme.isSphere ? html`<${CutTool} />` : html`<${Tool} icon="lock" title="Keep ${what} as it is" keys="P" does=${act.lockRange}>Lock<//>`}
    <${Tool} icon="trash" title="Leave out ${what}" keys="Delete" does=${act.removeRange}>Remove<//>
    <${Tool} title="Give ${what} back to the director" keys="U" does=${act.releaseRange}>Unpin<//>`;
}

export const Controls = () => html`
  <div class="controls row" role="toolbar" aria-label="Transport">
    <${Tool} icon="previous" label="Previous cut" keys="↑" does=${() => act.toCut(-1)} />
    <${Clock} />
    ${session.canCorrect && html`<hr /><${Corrections} />`}
    <span class="grow" />
    ${session.programme.isSphere && html`<${Shapes} /><hr />`}
    <${Tool} icon="minus" label="Zoom out" keys="−" does=${() => viewport.zoom(2)} />
    <${Tool} icon="plus" label="Zoom in" keys="+" does=${() => viewport.zoom(0.5)} />
    <${Tool} title="Show the whole recording" keys="Z" does=${() => viewport.zoom(Infinity)}>Fit<//>
    <${Tool} icon="keyboard" label="Keys" keys="?" does=${showKeys} />
  </div>`;

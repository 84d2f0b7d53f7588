// What is marked so far, where other people differ from it, and the controls that play it.
import { seriesColour } from "../../lib/format.js";
import { html, useMemo } from "../../lib/preact.js";
import { separation } from "../../player/sphere.js";
import { Button } from "../../ui/buttons.js";
import { useKeys } from "./keys.js";
import { NOTHING, SPEEDS } from "./marking.js";
import { directionOf } from "./tracks.js";

const BACK_SECONDS = 2;
const APART_DEGREES = 15;

/** Of another person's answer. The second of the series is too like the accent. */
export const answerToken = (index) => `series-${index % 9 && (index % 9) + 1}`;
export const answerColour = (index) => `var(--${answerToken(index)})`;

/** A band with a colour, or none, for each frame. */
function Lane({ colours, thin }) {
  const starts = [...colours.keys()].filter((frame) => !frame || colours[frame] !== colours[frame - 1]);
  return html`
    <div class="band ${thin ? "thin" : ""}">
      ${starts.map((start, index) => html`<i style=${{ flex: (starts[index + 1] ?? colours.length) - start, background: colours[start] }} />`)}
    </div>`;
}

function colourOf(mark, { task }) {
  if (mark === null) return "none";
  if (mark === NOTHING) return "var(--line-strong)";
  return task === "salient" ? "var(--accent)" : seriesColour(mark);
}

function differences(theirs, { marks, material }, colour) {
  return theirs.map((mark, frame) => {
    if (material.task !== "salient") return colourOf(mark, material);
    const [one, other] = [mark, marks[frame]].map((each) => directionOf(each, material.boxes, frame));
    return (one && other ? separation(one, other) > APART_DEGREES : mark !== marks[frame]) ? colour : "none";
  });
}

export function Timeline({ marking, others }) {
  const { frame, last, rate, speed } = marking;
  const lanes = useMemo(
    () => others.map(({ marks }, index) => html`<${Lane} thin colours=${differences(marks, marking, answerColour(index))} />`),
    [marking, marking.revision],
  );
  const back = () => marking.seek(frame - BACK_SECONDS * rate);
  const step = (sign) => ({ shiftKey }) => marking.seek(frame + sign * (shiftKey ? rate : 1));
  const shift = (sign) => () => marking.setSpeed(SPEEDS[SPEEDS.indexOf(speed) + sign] ?? speed);
  useKeys({
    " ": () => marking.toggle(),
    arrowleft: step(-1),
    arrowright: step(1),
    arrowdown: shift(-1),
    arrowup: shift(1),
    home: () => marking.seek(0),
    b: back,
    n: () => marking.take(NOTHING),
    z: () => marking.undo(),
  });
  return html`
    <div class="scrubber">
      <${Lane} colours=${marking.marks.map((mark) => colourOf(mark, marking.material))} />
      ${lanes}
      <b style=${{ left: `${(100 * (frame + 0.5)) / (last + 1)}%` }} />
      <input type="range" aria-label="Frame" min="0" max=${last} value=${frame} onInput=${({ target }) => marking.seek(Number(target.value))} />
    </div>
    <div class="row wrap">
      <${Button} icon=${marking.playing ? "pause" : "play"} label=${marking.playing ? "Pause" : "Play"} onClick=${() => void marking.toggle()} />
      <${Button} look="quiet" icon="previous" onClick=${() => void back()}>Back ${BACK_SECONDS} s <kbd>B</kbd><//>
      <${Button} look="quiet" icon="undo" disabled=${!marking.canUndo} onClick=${() => marking.undo()}>Undo <kbd>Z</kbd><//>
      <span class="grow faint small figures">Frame ${frame + 1} of ${last + 1}</span>
      <div class="speeds" role="group" aria-label="Speed">
        ${SPEEDS.map((one) => html`<button type="button" aria-pressed=${one === speed} onClick=${() => marking.setSpeed(one)}>${one}×</button>`)}
      </div>
    </div>`;
}

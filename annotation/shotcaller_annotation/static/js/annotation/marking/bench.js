// Where a piece is marked, by an annotator, a checker or the owner.
import { html, useLayoutEffect, useMemo } from "../../lib/preact.js";
import { useWatched } from "../../lib/watching.js";
import { Button } from "../../ui/buttons.js";
import { keepFocusAway } from "./keys.js";
import { Marking } from "./marking.js";
import { Meeting } from "./meeting.js";
import { Panorama } from "./panorama.js";
import { Timeline, answerColour } from "./timeline.js";

/** The component is drawn again at each change. Give it a `key`, since this is made only once. */
export function useMarking(material, url, answer) {
  const marking = useMemo(() => new Marking(material, url, answer), []);
  useWatched(marking);
  useLayoutEffect(() => {
    const listening = new AbortController();
    addEventListener("resize", () => marking.set({}), listening);
    // A hidden page shows no frames, so whatever played on would be marked unseen.
    document.addEventListener("visibilitychange", () => document.hidden && marking.pause(), listening);
    return () => (listening.abort(), marking.close());
  }, []);
  return marking;
}

/** How much is still to mark, with the way there. */
export function Unmarked({ marking }) {
  const left = marking.marks.filter((mark) => mark === null).length;
  const first = marking.marks.indexOf(null);
  return left > 0 && html`
    <p class="row small muted figures">
      <span class="grow">${(left / marking.rate).toFixed(left < marking.rate / 10 ? 2 : 1)} s still to mark</span>
      ${!marking.playing && Math.abs(first - marking.frame) > 1 && html`<${Button} look="small" onClick=${() => void marking.seek(first)}>Go there<//>`}
    </p>`;
}

const Others = ({ others, marking }) => others.length > 0 && html`
  <div class="stack tight">
    <p class="faint small">${marking.material.task === "salient" ? "The thin bands show where each answer differs." : "The thin bands show each answer, in this order."}</p>
    <ul class="answers" aria-label="Answers">
      ${others.map(({ name, note, marks }, index) => html`
        <li class="row">
          ${marking.material.task === "salient" && html`<i style=${{ background: answerColour(index) }} />`}
          <span class="grow clip">${name} <span class="faint small">${note}</span></span>
          <${Button} look="small" label="Use the answer of ${name}" onClick=${() => marking.adopt(marks)}>Use<//>
        </li>`)}
    </ul>
  </div>`;

/** `others` are {name, note?, marks}. The children are the buttons that end the work. */
export const Bench = ({ marking, others = [], children }) => html`
  <div onMouseDown=${keepFocusAway} onChange=${({ target }) => target.matches("[type=radio]") && target.blur()}>
    <${marking.material.task === "salient" ? Panorama : Meeting} marking=${marking} others=${others}
      controls=${html`<${Timeline} marking=${marking} others=${others} />`}>
      <${Others} others=${others} marking=${marking} />
      <div class="stack tight"><${Unmarked} marking=${marking} />${children}</div>
    <//>
  </div>`;

// One piece of work: marking, checking, or comparing two edits.
import { html, useRef, useState } from "../../lib/preact.js";
import { Button } from "../../ui/buttons.js";
import { Progress } from "../../ui/feedback.js";
import { Bench, useMarking } from "../marking/bench.js";
import { useKeys } from "../marking/keys.js";
import { draftOf, useDraft } from "./drafts.js";

const Lost = () => html`
  <p class="notice busy" role="alert">You were away, so this piece went to someone else. If you finish it, you are still credited.</p>`;

export function Marks({ assignment, urls, onSend, onSkip }) {
  const { material, purpose, marks: proposed } = assignment;
  const marking = useMarking(material, urls[0], draftOf(assignment) ?? { marks: proposed });
  const isLost = useDraft(assignment, () => marking.answer, marking.revision);
  const others = assignment.others.map((marks, index) => ({ name: `Person ${index + 1}`, marks }));
  const isUnchanged = purpose === "check" && JSON.stringify(marking.marks) === JSON.stringify(proposed);
  const mustWatch = isUnchanged && !marking.hasSeenTheEnd;
  const isReady = !marking.marks.includes(null) && !mustWatch;
  const send = useRef();
  useKeys({ enter: () => send.current.querySelector("button").click() });
  return html`
    <${Bench} marking=${marking} others=${others}>
      ${isLost && html`<${Lost} />`}
      ${mustWatch && html`<p class="small muted">Watch it to the end. Where it is wrong, mark that stretch again.</p>`}
      <div class="row" ref=${send}>
        <${Button} look="primary large wide" disabled=${!isReady} onClick=${() => (marking.pause(), onSend(marking.answer))}>
          ${purpose !== "check" ? "Send" : isUnchanged ? "Approve" : "Send the correction"} <kbd>↵</kbd>
        <//>
        <${Button} look="quiet large" onClick=${onSkip}>Skip<//>
      </div>
    <//>`;
}

const PLACES = ["first", "second"];

/** There is no scrubbing, and one plays at a time, so each is seen and heard whole. */
export function Comparison({ assignment, urls, onSend, onSkip }) {
  const videos = [useRef(), useRef()];
  const [seen, setSeen] = useState([false, false]);
  const [, redraw] = useState();
  const isLost = useDraft(assignment, () => ({}));
  const isReady = seen.every(Boolean);
  function toggle(index) {
    const [video, other] = [videos[index].current, videos[1 - index].current];
    other.pause();
    if (video.paused) video.play().catch(() => {});
    else video.pause();
  }
  function ended(index) {
    setSeen(seen.with(index, true));
    if (!seen[1 - index]) toggle(1 - index);
  }
  const prefer = (prefers, text, look = "") => html`
    <${Button} look="large ${look}" disabled=${!isReady} onClick=${() => onSend({ prefers })}>${text}<//>`;
  const changed = () => redraw({});
  return html`
    <div class="stack comparison">
      ${isLost && html`<${Lost} />`}
      <div class="pair">
        ${PLACES.map((place, index) => {
          const video = videos[index].current;
          const isPlaying = video?.paused === false;
          return html`
            <div class="stack tight">
              <video ref=${videos[index]} src=${urls[index]} playsinline aria-label="The ${place} edit" onClick=${() => toggle(index)}
                onPlay=${changed} onPause=${changed} onTimeUpdate=${changed} onEnded=${() => ended(index)} />
              <${Progress} label="The ${place} edit" value=${video?.currentTime / video?.duration || 0} tone=${seen[index] ? "good" : ""} />
              <${Button} icon=${isPlaying ? "pause" : "play"} look=${!isPlaying && seen.indexOf(false) === index ? "primary" : ""} onClick=${() => toggle(index)}>
                ${isPlaying ? "Pause" : seen[index] ? "Replay" : "Play"} the ${place}
              <//>
            </div>`;
        })}
      </div>
      <h2>${isReady ? "Which is better?" : "Watch both to the end, with your sound on."}</h2>
      <div class="row wrap">
        ${prefer("first", "The first is better", "primary")}${prefer("neither", "I cannot tell")}${prefer("second", "The second is better", "primary")}
      </div>
      <div class="row"><${Button} look="quiet" onClick=${onSkip}>Skip<//></div>
    </div>`;
}

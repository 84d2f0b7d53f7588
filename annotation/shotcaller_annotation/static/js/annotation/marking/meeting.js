// A meeting's cameras side by side. A key or a click says what should be on screen.
import { capital, seriesColour } from "../../lib/format.js";
import { html, useLayoutEffect, useRef } from "../../lib/preact.js";
import { useKeys } from "./keys.js";
import { NOTHING } from "./marking.js";

const KEYS = "1234567890qwertyuiop";

export function Meeting({ marking, controls, children }) {
  const { choices, chooses, tiles } = marking.material;
  const { video } = marking.clock;
  const holder = useRef();
  useLayoutEffect(() => {
    video.muted = false;
    holder.current.prepend(video);
  }, [marking]);
  useKeys(Object.fromEntries(choices.map((_, number) => [KEYS[number], () => marking.take(number)])));

  const mark = marking.marks[marking.frame];
  const namesOf = (tile) => (chooses === "camera" ? [tile.name] : tile.shows);
  const share = (fraction) => `${100 * fraction}%`;
  function tileOf(tile) {
    const { left, top, right, bottom } = tile.area;
    const number = namesOf(tile).length === 1 ? choices.indexOf(namesOf(tile)[0]) : -1;
    const style = { inset: [top, 1 - right, 1 - bottom, left].map(share).join(" "), "--colour": seriesColour(mark) };
    return html`
      <div class="angle ${namesOf(tile).includes(choices[mark]) ? "chosen" : ""}" style=${style}
        onPointerDown=${() => number >= 0 && marking.take(number)}>
        <span>${number >= 0 && html`<kbd>${KEYS[number]}</kbd>`} ${capital(namesOf(tile).join(", ") || tile.name)}</span>
      </div>`;
  }
  const choice = (hand, key, name) => html`
    <button type="button" class="choice" aria-pressed=${mark === hand} onClick=${() => marking.take(hand)}
      style=${{ "--colour": hand === NOTHING ? "var(--faint)" : seriesColour(hand) }}>
      <kbd>${key}</kbd><span class="clip">${name}</span>
    </button>`;
  const question = chooses === "camera" ? "Which camera should be on screen?" : "Who or what has the room’s attention?";
  return html`
    <div class="bench" style=${{ "--shape": video.videoWidth / video.videoHeight || 16 / 9 }}>
      <div class="stack tight">
        <div class="scene ${marking.playing && marking.hand !== null ? "writing" : ""}"><div ref=${holder} />${tiles.map(tileOf)}</div>
        <p class="advice" role="status">
          ${marking.marks.includes(null) || marking.playing
            ? "Press a key to choose and play, and another whenever that should change. Turn your sound on."
            : "Every frame is marked. Watch it through, redo a stretch, or send it."}
        </p>
        ${controls}
      </div>
      <aside class="stack">
        <div class="stack tight" role="group" aria-label=${question}>
          <h2>${question}</h2>
          ${choices.map((name, number) => choice(number, KEYS[number], capital(name)))}
          ${choice(NOTHING, "N", "Nothing in particular")}
        </div>
        ${children}
      </aside>
    </div>`;
}

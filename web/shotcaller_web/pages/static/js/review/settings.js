// The side panel's settings: the style, and who is who.
import { seriesColour } from "../lib/format.js";
import { html, useId, useLayoutEffect, useState } from "../lib/preact.js";
import { StyleField } from "../jobs/options.js";
import { Select } from "../ui/fields.js";
import { Shapes, Tool } from "./controls.js";
import { Seating } from "./seating.js";
import { session } from "./session.js";

const FIXED_RULES = ["paper", "loudest"];
const seconds = (value) => `${value} s`;

/** What has been typed or dragged, until the server's answer takes its place. */
function useDraft(stored) {
  const [draft, setDraft] = useState();
  useLayoutEffect(() => void (session.waiting || setDraft()), [stored, session.waiting]);
  return [draft ?? stored, setDraft];
}

function Slider({ label, control, usual, words, ...range }) {
  const [[value, setDraft], id] = [useDraft(session.programme.style[control]), useId()];
  const send = (wanted) => session.correct({ controls: { [control]: wanted } });
  return html`
    <div class="field">
      <div class="row slider">
        <label class="grow muted" for=${id}>${label}</label>
        <span class="figures ${value === undefined ? "faint" : ""}">${value === undefined ? "Automatic" : words(value)}</span>
        ${value !== undefined && html`<${Tool} icon="retry" label="Reset ${label.toLowerCase()}" does=${() => send(null)} />`}
      </div>
      <input id=${id} type="range" value=${value ?? usual} ...${range}
        onInput=${({ target }) => setDraft(target.valueAsNumber)} onChange=${({ target }) => send(target.valueAsNumber)} />
    </div>`;
}

export function Style() {
  const { style, cast, shots, frameCount, rate } = session.programme;
  return html`
    <div class="scrolling"><fieldset class="stack padded" disabled=${!session.canCorrect}>
      ${cast ? html`
        <${StyleField} choices=${{ style: style.name }} change=${(change) => session.correct(change)} />
        ${!FIXED_RULES.includes(style.name) && html`
          <${Slider} label="Shortest shot" control="shortest_shot" usual=${1.5} min="0.5" max="10" step="0.5" words=${seconds} />
          <${Slider} label="Longest shot" control="longest_shot" usual=${45} min="5" max="120" step="5" words=${seconds} />
          <${Slider} label="Group shots" control="wide" usual=${0.3} min="0" max="1" step="0.05" words=${(value) => `${Math.round(100 * value)}%`} />`}
        <${Shapes} />` : html`
        <${Slider} label="Field of view" control="fov" usual=${85} min="30" max="140" step="5" words=${(value) => `${value}°`} />`}
      <p class="faint small">A shot lasts ${(frameCount / rate / shots.length).toFixed(1)} s on average. Pins are kept whatever the style.</p>
    </fieldset></div>`;
}

function Typed({ value: stored, send, ...rest }) {
  const [value, setDraft] = useDraft(stored);
  return html`
    <input value=${value} required ...${rest} onInput=${({ target }) => setDraft(target.value)}
      onChange=${({ target }) => (target.blur(), target.validity.valid ? send(target.value) : setDraft())} />`;
}

function Person({ person: { name, microphone }, index }) {
  const { cast, byId } = session.programme;
  function fileOf({ source, channel }) {
    const { path, channels } = byId.get(source);
    return `${channel > 0 || (channel === 0 && channels > 1) ? `Channel ${channel + 1} of ` : ""}${path.split("/").at(-1)}`;
  }
  const owned = cast.people.map((person) => person.microphone).filter((feeds) => feeds.length);
  const spare = [...byId.values()].filter(({ id, channels }) => channels && !owned.flat().some(({ source }) => source === id));
  const choices = [...owned, ...spare.map(({ id }) => [{ source: id }]), []];
  const options = choices.map((feeds) => [JSON.stringify(feeds), feeds.length ? fileOf(feeds[0]) : "No microphone"]);
  return html`
    <div class="row">
      <span class="named" style=${{ "--tone": seriesColour(index) }} />
      <${Typed} aria-label="Name of ${name}" maxlength="100" value=${name} send=${(to) => session.correct({ names: { [name]: to.trim() } })} />
      <${Select} aria-label="Microphone of ${name}" options=${options} value=${JSON.stringify(microphone)}
        onChange=${(feeds) => session.correct({ microphones: { [name]: JSON.parse(feeds) } })} />
    </div>`;
}

function Camera({ camera: { name, shows }, index }) {
  const targets = [...session.programme.cast.people.map((person) => person.name), "slides", "whiteboard"];
  // A close-up shows one person, so another takes their place. Shift adds them instead.
  const toggled = (target, adds) =>
    shows.includes(target) ? shows.filter((other) => other !== target) : shows.length === 1 && !adds ? [target] : [...shows, target];
  return html`
    <div class="row wrap chips" role="group" aria-label="Camera ${name} shows">
      <span class="clip"><kbd>${index + 1}</kbd> ${name}</span>
      ${targets.map((target) => html`
        <button aria-pressed=${shows.includes(target)}
          onClick=${({ shiftKey }) => session.correct({ shows: { [name]: toggled(target, shiftKey) } })}>${target}</button>`)}
    </div>`;
}

function Sync({ source: { id, path, offset } }) {
  const send = (value) => session.correct({ offsets: { [id]: Number(Number(value).toFixed(6)) } });
  const frame = 1 / session.programme.rate;
  return html`
    <div class="row sync">
      <span class="grow clip" title=${path}>${path.split("/").at(-1)}</span>
      <${Tool} icon="minus" label="Start ${id} a frame sooner" does=${() => send(offset - frame)} disabled=${session.waiting > 0} />
      <${Typed} type="number" step="any" aria-label="Start of ${id}" value=${offset.toFixed(3)} send=${send} />
      <${Tool} icon="plus" label="Start ${id} a frame later" does=${() => send(offset + frame)} disabled=${session.waiting > 0} />
    </div>`;
}

const Group = ({ title, hint, children }) => html`
  <section class="stack tight" aria-label=${title}><div><h3>${title}</h3><p class="hint">${hint}</p></div>${children}</section>`;

export function People() {
  const { cast, sources } = session.programme;
  return html`
    <div class="scrolling"><fieldset class="stack padded compact" disabled=${!session.canCorrect}>
      <${Group} title="People" hint="Choosing someone else's microphone swaps the two.">
        ${cast.people.map((person, index) => html`<${Person} key=${index} person=${person} index=${index} />`)}
      <//>
      <${Group} title="Cameras" hint="Whom each one shows. Shift adds a second person.">
        ${cast.cameras.map((camera, index) => html`<${Camera} key=${index} camera=${camera} index=${index} />`)}
      <//>
      <${Group} title="Seating" hint="From above. It tells the director whom a turned head looks at."><${Seating} /><//>
      <${Group} title="Sync" hint="The second at which each file starts.">
        ${sources.map((source) => html`<${Sync} key=${source.id} source=${source} />`)}
      <//>
    </fieldset></div>`;
}

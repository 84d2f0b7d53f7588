// The dialog that turns a proposal into a job.
import { post } from "../lib/api.js";
import { count } from "../lib/format.js";
import { html, useState } from "../lib/preact.js";
import { JobProgress, KINDS, Notices, isUnfinished } from "../jobs/list.js";
import { SizeFields, StyleField, sizeOf } from "../jobs/options.js";
import { Icon } from "../ui/buttons.js";
import { Dialog, DialogForm } from "../ui/dialogs.js";
import { Problem } from "../ui/feedback.js";
import { Check, Choices, Field, SelectField } from "../ui/fields.js";
import { isPanorama } from "../ui/filmstrip.js";
import { castOf, optionsOf } from "./cast.js";
import { WhoIsWho } from "./who-is-who.js";

const FIELDS_OF_VIEW = [["", "Zoom to suit the subject"], [65, "Tight, 65°"], [90, "Normal, 90°"], [110, "Wide, 110°"]];
const PROJECTIONS = [
  ["", "As the file says"], ["equirectangular", "Equirectangular"], ["top-bottom", "Stereo, top and bottom"], ["side-by-side", "Stereo, side by side"],
  ["cubemap", "Cube map"], ["eac", "Equi-angular cube map"], ["dual-fisheye", "Dual fisheye"],
];
const DIRECTORS = {
  pilot: { icon: "sphere", hint: "An ordinary video that follows the action.", shape: "16:9" },
  cut: { icon: "cameras", hint: "One edit of a conversation, from several cameras or a 360° one.", shape: "" },
};

const SCREENS = ["whiteboard", "slides"];
const MARKS = {
  sphere: { units: "yaw, pitch, width, height in degrees", example: "90, 5, 40, 25" },
  crop: { units: "x, y, width, height from 0 to 1", example: "0.8, 0.3, 0.25, 0.3" },
};

const tableRole = (cast) => cast.parts.find(({ role }) => role in MARKS)?.role;
const numberOrNull = (text) => (text ? Number(text) : null);

function optionsFor(choices, cast) {
  const shared = { size: sizeOf(choices), render: choices.render };
  const level = choices.pitch || choices.roll ? [Number(choices.pitch || 0), Number(choices.roll || 0)] : null;
  if (choices.kind === "pilot") return { ...shared, level, fov: numberOrNull(choices.fov), projection: choices.projection || null };
  const pace = { shortest_shot: numberOrNull(choices.shortest), longest_shot: numberOrNull(choices.longest) };
  const marks = Object.fromEntries(SCREENS.filter((name) => tableRole(cast) && choices[name]).map((name) => [name, choices[name].split(",").map(Number)]));
  return { ...shared, ...optionsOf(cast), ...pace, marks, style: choices.style, synced: choices.synced, heads: choices.heads };
}

function MoreOptions({ choices, change, mark }) {
  const bound = (name, property = "value") => ({ [property]: choices[name] ?? "", onChange: (value) => change({ [name]: value }) });
  const degrees = (most) => ({ type: "number", min: -most, max: most, step: "any", placeholder: "0" });
  const seconds = { type: "number", min: 0.2, max: 600, step: "any", placeholder: "As the style has it" };
  return html`
    <details class="more">
      <summary>More options</summary>
      <div class="stack">
        ${choices.kind === "pilot"
          ? html`
            <div class="fields">
              <${SelectField} label="Projection" options=${PROJECTIONS} ...${bound("projection")} />
              <${Field} label="Camera tilted up (°)" ...${degrees(90)} ...${bound("pitch")} />
              <${Field} label="Camera rolled clockwise (°)" ...${degrees(180)} ...${bound("roll")} />
            </div>`
          : html`
            <div class="fields">
              <${Field} label="Shortest shot (s)" ...${seconds} ...${bound("shortest")} />
              <${Field} label="Longest shot (s)" ...${seconds} ...${bound("longest")} />
            </div>
            ${mark && html`
              <div class="fields">
                ${SCREENS.map((name) => html`
                  <${Field} label="Mark the ${name}" hint="Its centre and size: ${mark.units}." placeholder="As in ${mark.example}"
                    pattern="( *-?[0-9.]+ *,){3} *[0-9.]+ *" ...${bound(name)} />`)}
              </div>`}
            <${Check} label="Watch heads and lips" hint="Slower, but it sees where people look." ...${bound("heads", "checked")} />
            <${Check} label="The files all start together" hint="Leaves out syncing by sound." ...${bound("synced", "checked")} />`}
        <${Check} label="Render the video" hint="Without it you get the EDL and XML sooner, and can render later." ...${bound("render", "checked")} />
      </div>
    </details>`;
}

function SetUp({ proposal, footage, arriving, onStarted, onClose }) {
  const proposed = proposal.result?.kind ?? (footage.every(isPanorama) ? "pilot" : "cut");
  const [cast, setCast] = useState(() => castOf(proposal.result?.parts, footage));
  const [choices, setChoices] = useState({
    kind: proposed, shape: DIRECTORS[proposed].shape, side: 1080, style: "default", fov: "", render: true, heads: true, synced: false,
  });
  const change = (changes) => setChoices((before) => ({ ...before, ...changes }));
  const kinds = Object.entries(DIRECTORS).map(([value, { icon, hint }]) => (
    { value, hint, text: KINDS[value], picture: html`<${Icon} name=${icon} />` }
  ));
  async function start({ name }) {
    const job = { kind: choices.kind, footage: footage.map(({ id }) => id), options: optionsFor(choices, cast) };
    await post("jobs/", name.trim() ? { ...job, name } : job);
    await onStarted();
  }
  return html`
    <${DialogForm} submit="Start the edit" action=${start} onClose=${onClose}>
      ${proposal.error && html`<${Problem}>Nothing could be proposed: ${proposal.error}<//>`}
      <${Notices} jobs=${[proposal]} />
      ${arriving && html`<p class="notice info">Other footage is still arriving, and will not be in this edit.</p>`}
      <${Choices} label=${proposal.result ? `Proposed: ${proposal.result.reason}` : "Kind of edit"} options=${kinds}
        value=${choices.kind} onChange=${(kind) => change({ kind, shape: DIRECTORS[kind].shape })} />
      ${choices.kind === "cut" && html`
        <${WhoIsWho} cast=${cast} footage=${footage} change=${(changes) => setCast((before) => ({ ...before, ...changes }))} />`}
      <div class="fields">
        <${SizeFields} choices=${choices} change=${change} unchanged=${choices.kind === "cut" && "As filmed"} />
        ${choices.kind === "cut"
          ? html`<${StyleField} choices=${choices} change=${change} />`
          : html`<${SelectField} label="Field of view" options=${FIELDS_OF_VIEW} value=${choices.fov} onChange=${(fov) => change({ fov })} />`}
        <${Field} label="Name" name="name" maxlength="200" placeholder="Optional" />
      </div>
      <${MoreOptions} choices=${choices} change=${change} mark=${MARKS[tableRole(cast)]} />
    <//>`;
}

/** `proposal` is a `propose` job, which may still be running. */
export const NewEdit = ({ proposal, footage, onClose, ...rest }) => html`
  <${Dialog} wide=${!isUnfinished(proposal)} title="New edit from ${count(footage.length, "file")}" onClose=${onClose}>
    ${isUnfinished(proposal)
      ? html`
        <div class="dialog-body stack">
          <p class="muted">Working out what this footage is, and who is who. You can close this and come back to it under Jobs.</p>
          <${JobProgress} job=${proposal} />
        </div>`
      : html`<${SetUp} proposal=${proposal} footage=${footage} onClose=${onClose} ...${rest} />`}
  <//>`;

// The table in which a proposed cast is confirmed or corrected.
import { seriesColour } from "../lib/format.js";
import { html } from "../lib/preact.js";
import { Button } from "../ui/buttons.js";
import { Select } from "../ui/fields.js";
import { Still } from "../ui/filmstrip.js";
import { Section } from "../ui/layout.js";
import { HAS_PEOPLE, nextNumber } from "./cast.js";
import { showPreview } from "./preview.js";

const PICTURE_ROLES = [
  ["camera", "Camera on"], ["wide", "Wide shot"], ["sphere", "360° camera on"], ["crop", "Wide, cut into close-ups"],
  ["slides", "Slides"], ["whiteboard", "Whiteboard"],
];
const SOUND_ROLES = [["microphone", "Microphone of"], ["mixed", "Everyone’s sound"]];
const EVIDENCE = {
  given: "Set by you",
  lips: "From lip movement",
  movement: "From movement",
  name: "From its name",
  sound: "From its sound",
  faces: "From the faces in it",
};

// Enter after a correction should not start the edit.
const keepEditing = (event) => event.key === "Enter" && event.preventDefault();

function People({ cast, change }) {
  const rename = (person, name) => change({ people: cast.people.map((other) => (other === person ? { ...other, name } : other)) });
  const drop = ({ id }) => change({
    people: cast.people.filter((person) => person.id !== id),
    parts: cast.parts.map((part) => ({ ...part, people: part.people.filter((other) => other !== id) })),
  });
  const id = nextNumber(cast.people, "id");
  return html`
    <div class="row wrap">
      ${cast.people.map((person, index) => html`
        <div class="person" key=${person.id} style=${{ "--colour": seriesColour(person.id) }}>
          <span class="dot" />
          <input required maxlength="100" aria-label="Name of person ${index + 1}" value=${person.name}
            onKeyDown=${keepEditing} onInput=${(event) => rename(person, event.target.value)} />
          <${Button} look="small quiet" icon="close" label="Remove ${person.name}" onClick=${() => drop(person)} />
        </div>`)}
      <${Button} look="quiet" icon="plus" onClick=${() => change({ people: [...cast.people, { id, name: `Person ${id + 1}` }] })}>
        Add a person
      <//>
    </div>`;
}

/** A microphone has one wearer. A camera's people are numbered from the left, as they are picked. */
function Chips({ part, people, label, correct, children }) {
  const toggled = (id) => {
    if (part.role === "microphone") return [id];
    return part.people.includes(id) ? part.people.filter((other) => other !== id) : [...part.people, id];
  };
  return html`
    <div class="row wrap" role="group" aria-label="People of ${label}">
      ${HAS_PEOPLE.includes(part.role) && people.map(({ id, name }) => html`
        <button type="button" class="chip" key=${id} style=${{ "--colour": seriesColour(id) }}
          aria-pressed=${part.people.includes(id)} onClick=${() => correct({ people: toggled(id) })}>
          ${part.people.length > 1 && part.people.includes(id) && html`<b>${part.people.indexOf(id) + 1}</b>`}
          <span class="clip">${name}</span>
        </button>`)}
      ${children}
    </div>`;
}

function Part({ part, footage, cast, change }) {
  const correct = (changes) => change({
    parts: cast.parts.map((other) => (other === part ? { ...part, ...changes, evidence: "given" } : other)),
  });
  const siblings = cast.parts.filter((other) => other.file === part.file);
  const label = siblings.length > 1 ? `${footage.path}, part ${siblings.indexOf(part) + 1}` : footage.path;
  const roles = [...(footage.width ? PICTURE_ROLES : []), ...(footage.channels ? SOUND_ROLES : []), ["unused", "Not used"]];
  const channels = Array.from({ length: footage.channels }, (_, index) => [index + 1, `Channel ${index + 1}`]);
  const another = { ...part, key: nextNumber(cast.parts, "key"), role: "microphone", people: [], channel: null, evidence: "given" };
  return html`
    <div class="part">
      <button type="button" class="picture" aria-label="Preview ${label}" onClick=${() => showPreview(footage)}>
        <${Still} footage=${footage} />
      </button>
      <div class="row">
        <div class="grow">
          <strong class="clip" title=${footage.path}>${footage.path}</strong>
          <span class="small clip ${EVIDENCE[part.evidence] ? "faint" : "doubtful"}">${EVIDENCE[part.evidence] ?? "A guess: please check"}</span>
        </div>
        ${footage.channels > 0 && part === siblings.at(-1) && html`
          <${Button} look="small quiet" icon="plus" label="Add a microphone from ${footage.path}"
            onClick=${() => change({ parts: cast.parts.flatMap((other) => (other === part ? [part, another] : other)) })} />`}
      </div>
      <${Select} aria-label="Role of ${label}" options=${roles} value=${part.role}
        onChange=${(role) => correct({ role, people: part.people.slice(0, role === "microphone" ? 1 : undefined) })} />
      <${Chips} part=${part} people=${cast.people} label=${label} correct=${correct}>
        ${part.role === "microphone" && footage.channels > 1 && html`
          <${Select} class="channel" aria-label="Channel of ${label}" options=${[["", "All channels"], ...channels]}
            value=${part.channel ?? ""} onChange=${(channel) => correct({ channel: Number(channel) || null })} />`}
      <//>
      ${part === siblings[0] && siblings.some(({ role }) => role !== "unused") && html`
        <input type="number" step="any" class="figures" aria-label="Start of ${footage.path}, in seconds" placeholder="Find"
          value=${cast.starts[part.file] ?? part.offset?.toFixed(3) ?? ""} onKeyDown=${keepEditing}
          onInput=${(event) => change({ starts: { ...cast.starts, [part.file]: event.target.value } })} />`}
    </div>`;
}

export const WhoIsWho = ({ cast, footage, change }) => html`
  <${Section} title="Who is who" detail="Correct whatever is wrong. For a camera on several people, pick them from left to right. In a 360° or cut-up shot, pick nobody to have them found.">
    <${People} cast=${cast} change=${change} />
    <div class="parts">
      <div class="part headings" aria-hidden="true"><span>File</span><span>Role</span><span>People</span><span>Starts at (s)</span></div>
      ${cast.parts.map((part) => html`
        <${Part} key=${part.key} part=${part} cast=${cast} change=${change} footage=${footage.find(({ id }) => id === part.file)} />`)}
    </div>
  <//>`;

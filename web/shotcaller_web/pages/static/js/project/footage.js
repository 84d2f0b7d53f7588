// The project's footage, and which of it the next edit will use.
import { remove } from "../lib/api.js";
import { bytes, clock, count, dotted } from "../lib/format.js";
import { page } from "../lib/page.js";
import { html } from "../lib/preact.js";
import { Button, Icon } from "../ui/buttons.js";
import { confirm } from "../ui/dialogs.js";
import { Progress } from "../ui/feedback.js";
import { Still, Strip, isPanorama } from "../ui/filmstrip.js";
import { Titled } from "../ui/layout.js";
import { pictureOf, rateOf, showPreview, soundOf } from "./preview.js";

function confirmDeletion(footage, edits, onChange) {
  const made = edits.filter((edit) => edit.footage.includes(footage.id));
  const also = made.length ? `, and so will ${count(made.length, "edit")} made from it (${made.map((edit) => edit.name).join(", ")})` : "";
  confirm({
    title: "Delete this footage?",
    text: `${footage.path} will be removed from the server with any labels of it${also}. This cannot be undone.`,
    action: () => remove(`footage/${footage.id}/`).then(onChange),
  });
}

function Picture({ footage }) {
  if (footage.state !== "ready") {
    return html`<div class="picture"><${Icon} name=${footage.state === "failed" ? "alert" : "film"} /></div>`;
  }
  return html`
    <button class="picture" aria-label="Preview ${footage.path}" onClick=${() => showPreview(footage)}>
      <${Still} footage=${footage} />
      ${isPanorama(footage) && html`<span class="stamp left">360°</span>`}
      <span class="stamp">${clock(footage.duration)}</span>
    </button>`;
}

function describe(footage) {
  if (footage.state === "ready") return dotted(pictureOf(footage) || soundOf(footage), rateOf(footage) || bytes(footage.size));
  return dotted(footage.state === "failed" ? "Cannot be used" : "Checking…", bytes(footage.size));
}

/** `ingest` is the job that is still making the file's review copy, if there is one. */
export const FootageTile = ({ footage, ingest, edits, picked, onPick, onChange }) => html`
  <li class="tile">
    <${Picture} footage=${footage} />
    <${Strip} footage=${footage} frames=${6} />
    ${page.can.edit && footage.state === "ready" && html`
      <label class="pick">
        <input type="checkbox" aria-label="Use ${footage.path}" checked=${picked} onChange=${(event) => onPick(event.target.checked)} />
      </label>`}
    <div class="tile-text stack tight">
      <div class="row">
        <${Titled} title=${footage.path}>${describe(footage)}<//>
        ${page.can.edit && html`
          <${Button} look="small quiet" icon="trash" label="Delete ${footage.path}" onClick=${() => confirmDeletion(footage, edits, onChange)} />`}
      </div>
      ${footage.error && html`<p class="problem">${footage.error}</p>`}
      ${ingest && html`
        <${Progress} label="Preparing ${footage.path}" value=${ingest.state === "running" ? ingest.progress : null} />
        <p class="faint small clip">${ingest.stage || "Waiting for its turn"}</p>`}
    </div>
  </li>`;

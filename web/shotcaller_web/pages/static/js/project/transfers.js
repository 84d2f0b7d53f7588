// Uploads in this tab, and those that the server holds a part of.
import { remove } from "../lib/api.js";
import { bytes, dotted, timeLeft } from "../lib/format.js";
import { page } from "../lib/page.js";
import { html } from "../lib/preact.js";
import { Button } from "../ui/buttons.js";
import { Progress } from "../ui/feedback.js";
import { Titled } from "../ui/layout.js";
import { chooseFiles } from "./dropzone.js";

const STANDING = { waiting: "Waiting", reconnecting: "Connection lost. Trying again…", paused: "Paused" };

function Transfer({ item, uploads }) {
  const { file, state, sent, speed } = item;
  const stopped = state === "paused" || state === "failed";
  const pace = speed > 0 && dotted(`${bytes(speed)}/s`, timeLeft((file.size - sent) / speed));
  return html`
    <li>
      <${Titled} title=${file.name}>
        <span class="figures">${dotted(`${bytes(sent)} of ${bytes(file.size)}`, state === "sending" ? pace : STANDING[state])}</span>
      <//>
      <${Button} look="small" onClick=${() => (stopped ? uploads.resume(item) : uploads.pause(item))}>
        ${{ paused: "Resume", failed: "Retry" }[state] ?? "Pause"}
      <//>
      <${Button} look="small quiet" icon="close" label="Cancel the upload of ${file.name}" onClick=${() => uploads.cancel(item)} />
      ${state === "failed"
        ? html`<p class="problem whole" role="alert">${item.error}</p>`
        : html`<div class="whole"><${Progress} label=${file.name} value=${sent / (file.size || 1)} tone=${state === "sending" ? "" : "info"} /></div>`}
    </li>`;
}

/** A page cannot reopen a file by itself, so the user must point to it once more. */
const Unfinished = ({ footage, uploads, onChange }) => html`
  <li>
    <${Titled} title=${footage.name}>
      ${bytes(footage.received)} of ${bytes(footage.size)} arrived.
      ${page.can.edit && " If its upload has stopped, choose the same file in the same browser to carry on."}
    <//>
    ${page.can.edit && html`
      <${Button} look="small" onClick=${() => chooseFiles((files) => uploads.add(files))}>Resume<//>
      <${Button} look="small quiet" icon="close" label="Cancel the upload of ${footage.name}"
        onClick=${() => remove(`footage/${footage.id}/`).then(onChange)} />`}
    <div class="whole"><${Progress} label=${footage.name} value=${footage.received / footage.size} tone="info" /></div>
  </li>`;

export function Transfers({ uploads, footage, onChange }) {
  const isHere = (row) => uploads.items.some(({ footage, file }) =>
    footage ? footage === row.id : file.name === row.name && file.size === row.size);
  const elsewhere = footage.filter((row) => row.state === "uploading" && !isHere(row));
  return uploads.items.length + elsewhere.length > 0 && html`
    <ul class="rows" aria-label="Uploads">
      ${uploads.items.map((item) => html`<${Transfer} key=${item.key} item=${item} uploads=${uploads} />`)}
      ${elsewhere.map((row) => html`<${Unfinished} key=${row.id} footage=${row} uploads=${uploads} onChange=${onChange} />`)}
    </ul>`;
}

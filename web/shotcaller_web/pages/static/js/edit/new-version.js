// Solving an edit again in another shape or style.
import { get, post } from "../lib/api.js";
import { html, useState } from "../lib/preact.js";
import { SizeFields, StyleField, sizeOf } from "../jobs/options.js";
import { Dialog, DialogForm, open } from "../ui/dialogs.js";
import { Check } from "../ui/fields.js";

function NewVersion({ edit, version, style, onStarted, onClose }) {
  const [choices, setChoices] = useState({ shape: "", side: 1080, style, render: true, model: "same" });
  const change = (changes) => setChoices({ ...choices, ...changes });
  async function start() {
    const options = { size: sizeOf(choices), style: choices.style === style ? null : choices.style, render: choices.render, model: choices.model };
    await post("jobs/", { kind: "replan", edit: edit.id, version: version.number, options });
    await onStarted();
  }
  return html`
    <${Dialog} title="New version" onClose=${onClose}>
      <${DialogForm} submit="Make the version" action=${start} onClose=${onClose}>
        <p class="muted">The director starts from what it has already seen. Version ${version.number} is kept.</p>
        <${SizeFields} choices=${choices} change=${change} unchanged="Same" />
        ${edit.kind === "cut" && html`<${StyleField} choices=${choices} change=${change} />`}
        <${Check} label="Use the project’s current model" hint="Otherwise the edit keeps the model that made it."
          checked=${choices.model === "project"} onChange=${(on) => change({ model: on ? "project" : "same" })} />
        <${Check} label="Render the video" checked=${choices.render} onChange=${(render) => change({ render })} />
      <//>
    <//>`;
}

export async function askNewVersion(edit, version, onStarted) {
  const style = (await get(version.downloads.json)).style?.name ?? "default";
  open((close) => html`<${NewVersion} edit=${edit} version=${version} style=${style} onStarted=${onStarted} onClose=${close} />`);
}

// Starting to train, and adding an editor's EDL to learn from.
import { all, post } from "../lib/api.js";
import { page } from "../lib/page.js";
import { html } from "../lib/preact.js";
import { ask } from "../ui/dialogs.js";
import { Check, Field, SelectField } from "../ui/fields.js";

export async function askToTrain(kind, title, onStarted) {
  const others = (await all(`projects/?team=${page.team.id}`)).filter(({ id }) => id !== page.project.id);
  ask({
    title,
    submit: "Start training",
    body: html`
      <p class="muted">About a fifth of the labels are kept back to score it. Nothing changes until someone promotes the result.</p>
      <${Field} label="Name" name="name" defaultValue=${page.project.name} maxlength="200" required autofocus />
      <${Field} label="Domain" name="domain" maxlength="100" hint="Only the labels of this domain. Leave it empty for all." />
      <${Check} label="Learn from review pins too" name="pins" defaultChecked />
      ${others.length > 0 && html`
        <fieldset class="field">
          <legend>Also learn from</legend>
          ${others.map(({ id, name }) => html`<${Check} key=${id} label=${name} name=${id} />`)}
        </fieldset>`}`,
    async action({ name, domain, pins, ...projects }) {
      const options = { kind, domain: domain.trim(), pins: Boolean(pins), projects: [page.project.id, ...Object.keys(projects)] };
      await post("models/", { project: page.project.id, name, options });
      await onStarted();
    },
  });
}

/** Unlike `file.text()`, this also reads the UTF-16 that Windows calls Unicode. */
const textOf = (file) => new Promise((resolve, reject) => {
  const reader = new FileReader();
  Object.assign(reader, { onload: () => resolve(reader.result), onerror: () => reject(reader.error) }).readAsText(file);
});

export async function askForEdl(onAdded) {
  const cuts = (await all(`edits/?project=${page.project.id}`)).filter(({ kind }) => kind === "cut");
  if (!cuts.length) throw new Error("First make a multi-camera edit of the same footage. It gives the sync and who is who.");
  ask({
    title: "Add an editor’s EDL",
    submit: "Add EDL",
    body: html`
      <${Field} label="CMX 3600 file" name="file" type="file" required hint="Of the video track, with any multicam clip flattened." />
      <${SelectField} label="An edit of the same footage" name="edit" hint="It gives the sync and who is who."
        options=${cuts.map(({ id, name }) => [id, name])} />`,
    async action({ file, edit }) {
      await post("edls/", { edit, name: file.name.slice(0, 200), text: await textOf(file) });
      await onAdded();
    },
  });
}

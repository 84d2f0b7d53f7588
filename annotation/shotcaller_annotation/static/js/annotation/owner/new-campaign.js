// The dialog that starts a campaign.
import { all, post } from "../../lib/api.js";
import { clock } from "../../lib/format.js";
import { useLoaded } from "../../lib/hooks.js";
import { page } from "../../lib/page.js";
import { html, useState } from "../../lib/preact.js";
import { Icon } from "../../ui/buttons.js";
import { Dialog, DialogForm } from "../../ui/dialogs.js";
import { Loaded } from "../../ui/feedback.js";
import { Check, Choices, Field, SelectField } from "../../ui/fields.js";
import { Settings, settingsIn } from "./settings.js";
import { DOMAINS, TASKS, campaignLink } from "./words.js";

const TASK_OPTIONS = Object.entries(TASKS).map(([value, task]) => ({ value, ...task, picture: html`<${Icon} name=${task.icon} />` }));
const KNOWN = [["gold", "Use them as gold"], ["check", "Have them checked"], ["ignore", "Label them again"]];
const NONE = {
  salient: "This project has no 360° footage yet.",
  attention: "This project has no multi-camera cut yet.",
  preference: "A study needs two rendered edits, or two rendered versions of one.",
};

async function renderedVersions(edits) {
  const versions = await Promise.all(edits.map((edit) => all(`edits/${edit.id}/versions/`)));
  const named = (version, edit) => [version.id, `${edit.name}, version ${version.number}`];
  return edits.flatMap((edit, index) => versions[index].filter(({ video_url }) => video_url).map((one) => named(one, edit)));
}

function Pair({ edits }) {
  const versions = useLoaded(() => renderedVersions(edits));
  return html`
    <${Loaded} from=${versions}>
      ${(options) => options.length < 2 ? html`<p class="notice busy">${NONE.preference}</p>` : html`
        <div class="pair">
          <${SelectField} label="Edit" name="version" options=${options} />
          <${SelectField} label="Against" name="rival" options=${[...options.slice(1), options[0]]} />
        </div>`}
    <//>`;
}

export function NewCampaign({ panoramas, meetings, edits, onClose }) {
  const [task, setTask] = useState(panoramas.length || !meetings.length ? "salient" : "attention");
  const [dropped, setDropped] = useState({});
  const sources = task === "salient" ? panoramas : meetings;
  async function start({ version, rival, ...fields }) {
    const picked = sources.map(({ id }) => id).filter((id) => !dropped[id]);
    if (task === "preference" ? !version : !picked.length) throw new Error("Choose something for people to see.");
    const shown = { salient: { footage: picked }, attention: { edits: picked }, preference: { pairs: [[version, rival]] } }[task];
    location.assign(campaignLink((await post("campaigns/", { project: page.project.id, ...shown, ...settingsIn(fields) })).id));
  }
  const defaults = { task, people_per_piece: task === "preference" ? 18 : 3, pieces_per_person: 20 };
  return html`
    <${Dialog} wide title="New campaign" onClose=${onClose}>
      <${DialogForm} submit="Start the campaign" action=${start} onClose=${onClose}>
        <${Choices} label="Task" name="task" options=${TASK_OPTIONS} value=${task} onChange=${setTask} />
        ${task === "preference" ? html`<${Pair} edits=${edits} />` : html`
          <fieldset class="field">
            <legend>${task === "salient" ? "Footage" : "Meetings"}</legend>
            ${!sources.length && html`<p class="notice busy">${NONE[task]}</p>`}
            <div class="fields">
              ${sources.map((one) => html`
                <${Check} key=${one.id} label=${one.path ?? one.name} hint=${clock(one.duration ?? one.latest.duration)}
                  checked=${!dropped[one.id]} onChange=${(on) => setDropped({ ...dropped, [one.id]: !on })} />`)}
            </div>
          </fieldset>`}
        <div class="pair">
          <${Field} label="Name" name="name" required maxlength="200" hint="Annotators see it." defaultValue=${page.project.name} />
          ${task === "salient" && html`<${Field} key="domain" label="Domain" name="domain" list="domains" maxlength="100" hint="Pick one, or type your own." />`}
          ${task === "attention" && html`
            <${SelectField} label="People choose" name="chooses" options=${[["camera", "A camera"], ["target", "A person, the slides or the whiteboard"]]} />`}
        </div>
        <datalist id="domains">${DOMAINS.map((domain) => html`<option value=${domain} />`)}</datalist>
        <${Settings} key=${task} campaign=${defaults}>
          <${Field} label="Longest piece, in seconds" name="piece_seconds" type="number" min="2" max="60" placeholder="To suit the task" />
          ${task !== "preference" && html`<${SelectField} label="Pieces that have labels" name="known_labels" options=${KNOWN} />`}
        <//>
      <//>
    <//>`;
}

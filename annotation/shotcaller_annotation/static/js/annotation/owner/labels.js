// A project's campaigns, and its labels, which come from them or from files.
import { API, all, get, post, remove } from "../../lib/api.js";
import { clock, count, dotted, framesPerSecond, when } from "../../lib/format.js";
import { useLoaded } from "../../lib/hooks.js";
import { mount, page } from "../../lib/page.js";
import { html, useState } from "../../lib/preact.js";
import { Button, Icon } from "../../ui/buttons.js";
import { ask, confirm } from "../../ui/dialogs.js";
import { Badge, Empty, Loaded, Progress } from "../../ui/feedback.js";
import { Field } from "../../ui/fields.js";
import { isPanorama } from "../../ui/filmstrip.js";
import { PageHead, Section, Titled } from "../../ui/layout.js";
import { toast } from "../../ui/toasts.js";
import { NewCampaign } from "./new-campaign.js";
import { TASKS, campaignLink, crumbs } from "./words.js";

async function load() {
  const lists = ["campaigns", "footage", "edits"].map((name) => all(`${name}/?project=${page.project.id}`));
  const [labels, campaigns, footage, edits] = await Promise.all([get(`projects/${page.project.id}/labels/`), ...lists]);
  const panoramas = footage.filter(isPanorama).sort((a, b) => a.path.localeCompare(b.path, "en", { numeric: true }));
  return { labels, campaigns, edits, panoramas, meetings: edits.filter(({ kind }) => kind === "cut") };
}

function Campaign({ campaign }) {
  const { id, name, task, domain, piece_count: pieces, accepted_count: accepted } = campaign;
  return html`
    <li>
      <${Icon} name=${TASKS[task].icon} />
      <a class="grow plain" href=${campaignLink(id)}>
        <${Titled} title=${name}>${dotted(TASKS[task].text, domain, `started ${when(campaign.created_at)}`)}<//>
      </a>
      ${campaign.paused && html`<${Badge}>Paused<//>`}
      <div class="tally stack tight">
        <span class="small muted figures">${accepted} of ${count(pieces, "piece")} done</span>
        <${Progress} label=${name} value=${accepted / pieces || 0} tone="good" />
      </div>
    </li>`;
}

function importInto(path, name, columns, onChange) {
  ask({
    title: `Import labels for ${name}`,
    submit: "Import",
    body: html`<${Field} label="CSV or JSON file" name="file" type="file" accept=".csv,.json,.tsv,.txt" required hint="With the columns ${columns}." />`,
    async action({ file }) {
      const { frames } = await post(`${path}/labels/`, file);
      toast(`Imported labels for ${count(frames, "frame")}.`);
      await onChange();
    },
  });
}

/** Of 360° footage, which has a `path`, or of a meeting's edit. */
function Labelled({ holder, labels, onChange }) {
  const [path, name] = holder.path ? [`footage/${holder.id}`, holder.path] : [`edits/${holder.id}`, holder.name];
  const own = labels.filter(({ footage, edit }) => (footage ?? edit) === holder.id);
  const frames = own.reduce((sum, one) => sum + one.frames, 0);
  const columns = holder.path ? "frame, yaw and pitch" : "start, end, and camera or target";
  const amount = holder.path ? `${clock(Math.min(frames / framesPerSecond(holder.rate), holder.duration))} of ${clock(holder.duration)}` : count(frames, "frame");
  const discard = () => confirm({
    title: "Delete these labels?",
    text: `The labels of “${name}” will be removed, except those of campaigns that still exist. This cannot be undone.`,
    action: () => remove(`${path}/labels/`).then(onChange),
  });
  return html`
    <li>
      <${Icon} name=${holder.path ? "sphere" : "cameras"} />
      <${Titled} title=${name}>${frames ? `${amount} labelled` : "No labels yet"}<//>
      ${own.flatMap(({ chooses }) => ["csv", "json"].map((suffix) => html`
        <a class="button small" download href="${API}${path}/labels.${suffix}${holder.path ? "" : `?chooses=${chooses}`}">
          <${Icon} name="download" />${suffix.toUpperCase()}${own.length > 1 && ` of ${chooses}s`}
        </a>`))}
      ${page.can.edit && html`<${Button} look="small" icon="upload" onClick=${() => importInto(path, name, columns, onChange)}>Import<//>`}
      ${page.can.edit && frames > 0 && html`<${Button} look="small quiet" icon="trash" label="Delete the labels of ${name}" onClick=${discard} />`}
    </li>`;
}

function Lists({ data, reload }) {
  const [isAsking, setAsking] = useState(false);
  const holders = [...data.panoramas, ...data.meetings];
  const start = html`<${Button} look="primary" icon="plus" onClick=${() => setAsking(true)}>New campaign<//>`;
  return html`
    ${page.can.manage && html`
      <${Section} title="Campaigns" actions=${data.campaigns.length > 0 && start}>
        ${data.campaigns.length
          ? html`<ul class="rows">${data.campaigns.map((one) => html`<${Campaign} key=${one.id} campaign=${one} />`)}</ul>`
          : html`<${Empty} icon="people" title="No campaigns yet" action=${start}>Send people a link, and they label your footage or compare two edits. Each sees only short pieces, and needs no account.<//>`}
      <//>`}
    <${Section} title="Labels" detail="What your team’s models learn from.">
      ${holders.length
        ? html`<ul class="rows">${holders.map((one) => html`<${Labelled} key=${one.id} holder=${one} labels=${data.labels} onChange=${reload} />`)}</ul>`
        : html`<${Empty} icon="sphere" title="Nothing to label yet">360° footage and multi-camera cuts appear here.<//>`}
    <//>
    ${isAsking && html`<${NewCampaign} ...${data} onClose=${() => setAsking(false)} />`}`;
}

function Labels() {
  const state = useLoaded(load, [], () => 15);
  return html`
    <div class="reading">
      <${PageHead} title="Annotation" crumbs=${crumbs.slice(0, 2)} />
      <div class="stack loose"><${Loaded} from=${state}>${(data) => html`<${Lists} data=${data} reload=${state.reload} />`}<//></div>
    </div>`;
}

mount(Labels);

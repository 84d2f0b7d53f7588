// The models that a project uses, and the team's others.
import { JobList, isUnfinished } from "../jobs/list.js";
import { all, get, newest, post, remove } from "../lib/api.js";
import { clock, count, dotted, when } from "../lib/format.js";
import { useLoaded } from "../lib/hooks.js";
import { links, mount, page } from "../lib/page.js";
import { html } from "../lib/preact.js";
import { Button, Icon } from "../ui/buttons.js";
import { confirm } from "../ui/dialogs.js";
import { Badge, Empty, Loaded } from "../ui/feedback.js";
import { PageHead, Section, Titled } from "../ui/layout.js";
import { showScores, titleOf } from "./scores.js";
import { askForEdl, askToTrain } from "./teaching.js";

const PATH = `projects/${page.project.id}/models/`;
const KINDS = {
  pilot: { title: "360° pilot", icon: "sphere", measure: "MO", detail: "Whom to follow.", train: "Train a pilot" },
  attention: { title: "House style", icon: "cameras", measure: "Agreement", detail: "Whom to show in a conversation, and at what pace.", train: "Train a house style" },
};

async function load() {
  const scope = `?project=${page.project.id}`;
  // Jobs first, so that one which ends meanwhile is not missing from both lists.
  const jobs = await newest(`jobs/${scope}&kind=train`);
  const [uses, models, edls] = await Promise.all([get(PATH), all(`models/?team=${page.team.id}`), all(`edls/${scope}`)]);
  return { jobs, uses, models, edls };
}

function InUse({ use: { kind, model, choices }, models, reload }) {
  const named = (id) => titleOf(models.find((one) => one.id === id));
  const [choice, before] = choices;
  return html`
    <ul class="rows" aria-label="In use"><li>
      <${Icon} name=${KINDS[kind].icon} />
      <${Titled} title=${named(model)}>${dotted("Makes new edits here", choice && `chosen ${when(choice.created_at)}${choice.chosen_by ? ` by ${choice.chosen_by}` : ""}`)}<//>
      ${page.can.edit && choice && html`
        <${Button} look="small" icon="undo" title="To: ${named(before?.model)}" onClick=${() => post(`${PATH}rollback/`, { kind }).then(reload)}>Roll back<//>`}
      ${page.can.edit && model && before?.model && html`
        <${Button} look="small quiet" onClick=${() => post(PATH, { kind, model: null }).then(reload)}>Use the shipped model<//>`}
    </li></ul>`;
}

function Model({ model, models, inUse, reload }) {
  const [state, tone] = model.id === inUse ? ["In use", "good"] : model.promoted_at ? ["Promoted", "info"] : ["Not promoted", ""];
  const scores = `${KINDS[model.kind].measure} ${model.score.toFixed(2)} against ${model.compared_score.toFixed(2)}`;
  const discard = () => confirm({ title: "Delete this model?", text: titleOf(model), action: () => remove(`models/${model.id}/`).then(reload) });
  return html`
    <li>
      <${Titled} title=${titleOf(model)}>${dotted(scores, when(model.created_at))}<//>
      <${Badge} tone=${tone}>${state}<//>
      <${Button} look="small" onClick=${() => showScores(model.id, models, inUse, reload)}>Scores<//>
      ${page.can.edit && !model.promoted_at && html`<${Button} look="small quiet" icon="trash" label="Delete ${titleOf(model)}" onClick=${discard} />`}
    </li>`;
}

const Edls = ({ edls, reload }) => html`
  <div class="row"><h3 class="grow">Editors’ cuts</h3>${page.can.edit && html`<${Button} look="small" icon="plus" onClick=${() => askForEdl(reload)}>Add an EDL<//>`}</div>
  ${edls.length === 0 ? html`<p class="faint small">An EDL of this project’s footage teaches its editor’s choices and pace.</p>` : html`
    <ul class="rows">
      ${edls.map((edl) => html`
        <li key=${edl.id}>
          <${Titled} title=${edl.name}>${dotted(count(edl.shot_count, "shot"), clock(edl.seconds), edl.skipped_count && `${count(edl.skipped_count, "event")} of other footage left out`)}<//>
          ${page.can.edit && html`<${Button} look="small quiet" icon="trash" label="Remove ${edl.name}"
            onClick=${() => confirm({ title: "Remove this EDL?", text: "Models that learned from it stay as they are.", submit: "Remove", action: () => remove(`edls/${edl.id}/`).then(reload) })} />`}
        </li>`)}
    </ul>`}`;

function Kind({ use, data, reload }) {
  const { title, icon, detail, train } = KINDS[use.kind];
  const models = data.models.filter(({ kind }) => kind === use.kind);
  const jobs = data.jobs.filter(({ options, state }) => options.kind === use.kind && state !== "succeeded");
  const material = dotted(use.labelled && count(use.labelled, "labelled video"), use.pinned && `${count(use.pinned, "edit")} with pins`, use.edls && count(use.edls, "EDL"));
  return html`
    <${Section} title=${title} detail=${detail}
      actions=${page.can.edit && html`<${Button} icon="plus" onClick=${() => askToTrain(use.kind, train, reload)}>${train}<//>`}>
      <${InUse} use=${use} models=${models} reload=${reload} />
      <p class="faint small">To learn from in this project: ${material || "nothing yet"}.</p>
      ${jobs.length > 0 && html`<${JobList} jobs=${jobs} onChange=${reload} />`}
      <h3>The team’s models</h3>
      ${models.length
        ? html`<ul class="rows">${models.map((model) => html`<${Model} key=${model.id} model=${model} models=${models} inUse=${use.model} reload=${reload} />`)}</ul>`
        : html`<${Empty} icon=${icon} title="None trained yet">Accepted labels and review pins can teach one.<//>`}
      ${use.kind === "attention" && html`<${Edls} edls=${data.edls} reload=${reload} />`}
    <//>`;
}

function Models() {
  const state = useLoaded(load, [], ({ jobs }) => jobs.some(isUnfinished) && 3);
  return html`
    <${PageHead} title="Models" detail="New edits use the models chosen here. An edit keeps the model that made it."
      crumbs=${[["Projects", links.projects()], [page.project.name, links.project(page.project.id)]]} />
    <${Loaded} from=${state}>
      ${(data) => html`<div class="model-kinds">${data.uses.map((use) => html`<${Kind} key=${use.kind} use=${use} data=${data} reload=${state.reload} />`)}</div>`}
    <//>`;
}

mount(Models);

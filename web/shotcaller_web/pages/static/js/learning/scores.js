// A model's scores. This dialog is the only way to promote one.
import { API, get, post } from "../lib/api.js";
import { clock, count, percent } from "../lib/format.js";
import { page } from "../lib/page.js";
import { html } from "../lib/preact.js";
import { Dialog, DialogForm, open } from "../ui/dialogs.js";
import { Curve } from "./curve.js";

const EXPLAINED = {
  pilot: "MO is the overlap of the view with the labelled one, and 1 is best. MVD is the view’s jerkiness, and 0 is best.",
  attention: "Agreement is the share of the time on the same camera as the labels.",
};

export const titleOf = (model) => (model ? `Version ${model.number}, ${model.name}` : "The shipped model");
const total = (videos) => clock(videos.reduce((sum, video) => sum + video.seconds, 0));

const Table = ({ caption, heads, rows, marksFirst }) => html`
  <table class="scores">
    <caption>${caption}</caption>
    <thead><tr>${heads.map((head) => html`<th scope="col">${head}</th>`)}</tr></thead>
    <tbody>
      ${rows.map(([name, ...cells], index) => html`
        <tr class=${marksFirst && !index ? "new" : ""}><th scope="row">${name}</th>${cells.map((cell) => html`<td>${cell}</td>`)}</tr>`)}
    </tbody>
  </table>`;

function Pace({ house }) {
  const reactions = house.reaction_every ? `a reaction every ${house.reaction_every} s of a monologue` : "no reaction shots";
  return html`
    <p class="small muted">
      Pace: shots of ${house.shortest_shot.toFixed(1)} to ${Math.round(house.longest_shot)} s.
      The model has ${percent(house.imitation)} of the say${house.imitation < 1 && `, and the director’s rules the rest, with ${reactions}`}.
    </p>`;
}

function Sheet({ model, rival }) {
  const { report, score, compared_score } = model;
  const [measure] = Object.values(report.measures), better = score > compared_score;
  const figures = (scores) => Object.keys(report.measures).map((key) => scores[key].toFixed(2));
  return html`
    <p class="notice ${better ? "good" : "bad"}">
      ${better ? "Better" : "No better"} than the current model on labels that it has not seen: ${measure} ${score.toFixed(2)} against ${compared_score.toFixed(2)}.
    </p>
    ${report.notes.map((note) => html`<p class="notice busy">${note}</p>`)}
    <div class="score-sheet">
      <div class="stack">
        <figure><h3>Learning curve</h3><${Curve} points=${report.curve} current=${compared_score} measure=${measure} /></figure>
        <${Table} caption="Held out" heads=${["Video", "Labels", "New", "Current"]}
          rows=${report.held_out.map((video) => [video.name, clock(video.seconds), video.new.toFixed(2), video.current.toFixed(2)])} />
      </div>
      <div class="stack tight">
        <${Table} caption="Against the comparisons" heads=${["Method", ...Object.values(report.measures)]} marksFirst
          rows=${report.standings.map(({ title, scores }) => [title, ...figures(scores)])} />
        <p class="small faint">${EXPLAINED[model.kind]}</p>
        ${report.house && html`<${Pace} house=${report.house} />`}
        <p class="small muted">
          Learned from ${total(report.learned_from)} of labels in ${count(report.learned_from.length, "video")}. “Current” is ${rival ? `version ${rival.number}` : "the shipped model"}.
        </p>
        <a class="small" href="${API}models/${model.id}/download/">Download it for the command line</a>
      </div>
    </div>`;
}

/** `models` are all the team's, and `inUse` is the id of the project's of this kind. */
export async function showScores(id, models, inUse, onChange) {
  const model = await get(`models/${id}/`);
  const sheet = html`<${Sheet} model=${model} rival=${models.find((other) => other.id === model.compared_with)} />`;
  async function use() {
    if (!model.promoted_at) await post(`models/${id}/promote/`, { receipt: model.receipt });
    await post(`projects/${page.project.id}/models/`, { kind: model.kind, model: id });
    await onChange();
  }
  const submit = model.promoted_at ? "Use in this project" : "Promote, and use in this project";
  open((close) => html`
    <${Dialog} title=${titleOf(model)} wide onClose=${close}>
      ${page.can.edit && id !== inUse
        ? html`<${DialogForm} submit=${submit} action=${use} danger=${model.score <= model.compared_score} onClose=${close}>${sheet}<//>`
        : html`<div class="dialog-body stack">${sheet}</div>`}
    <//>`);
}

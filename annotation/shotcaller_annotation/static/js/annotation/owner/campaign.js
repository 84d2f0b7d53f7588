// A campaign's dashboard.
import { JobList, isUnfinished } from "../../jobs/list.js";
import { all, get, patch, post } from "../../lib/api.js";
import { clock, count, dotted } from "../../lib/format.js";
import { useLoaded } from "../../lib/hooks.js";
import { mount, page } from "../../lib/page.js";
import { html } from "../../lib/preact.js";
import { Button } from "../../ui/buttons.js";
import { ask, confirm } from "../../ui/dialogs.js";
import { Loaded } from "../../ui/feedback.js";
import { PageHead, Section } from "../../ui/layout.js";
import { RenameAndDelete } from "../../ui/manage.js";
import { Copyable } from "../../ui/secret.js";
import { People } from "./people.js";
import { Pieces } from "./pieces.js";
import { Settings, settingsIn } from "./settings.js";
import { STATES, TASKS, crumbs, share } from "./words.js";

const PATH = `campaigns/${page.campaign.id}/`;
const SIGNIFICANT = 0.05;

async function load() {
  const report = await get(`${PATH}report/`);
  const [campaign, people] = await Promise.all([get(PATH), all(`annotators/?campaign=${page.campaign.id}`)]);
  return { campaign, report, people };
}

/** `parts` are `[number, text, tone]`. */
const Shares = ({ parts }) => html`
  <div class="shares">${parts.map(([number, , tone]) => number > 0 && html`<i class=${tone} style=${{ flex: number }} />`)}</div>
  <p class="legend small muted">${parts.map(([number, text, tone]) => html`<span><i class=${tone} /> <strong>${number}</strong> ${text}</span>`)}</p>`;

function Standing({ campaign, report, people }) {
  const isMarked = campaign.task !== "preference";
  const facts = [
    isMarked && ["Labelled", clock(report.seconds_accepted)],
    ["Answers", report.answers],
    isMarked && ["Agreement", share(report.agreement)],
    ["People", people.length],
    ["Time spent", clock(report.seconds_spent)],
  ].filter(Boolean);
  const states = Object.entries(STATES).filter(([state]) => isMarked || ["accepted", "open"].includes(state));
  return html`
    <section class="card stack" aria-label="Progress">
      <dl class="facts large figures">${facts.map(([name, value]) => html`<div><dt>${name}</dt><dd>${value}</dd></div>`)}</dl>
      <div class="stack tight"><${Shares} parts=${states.map(([state, [text, tone]]) => [report.pieces[state], text.toLowerCase(), tone])} /></div>
    </section>`;
}

function Comparison({ name, rival_name: rival, wins, losses, ties, people, p_value: p }) {
  const verdict = p < SIGNIFICANT ? `People prefer ${wins > losses ? name : rival}` : "No clear preference so far";
  return html`
    <section class="card stack tight" aria-label="Result">
      <h2>${verdict}</h2>
      <p class="muted">${name} against ${rival}, judged by ${people} ${people === 1 ? "person" : "people"}.</p>
      <${Shares} parts=${[[wins, wins === 1 ? "win" : "wins", "good"], [ties, ties === 1 ? "tie" : "ties", ""], [losses, losses === 1 ? "loss" : "losses", "bad"]]} />
      <p class="faint small">Two-tailed binomial test, without the ties: ${p < 0.001 ? "p < 0.001" : `p = ${p.toFixed(3)}`}</p>
    </section>`;
}

function adviceFor({ task, paused, piece_count: pieces }, report, people) {
  if (paused) return "The campaign is paused. People can finish the piece that they hold, and get no other.";
  if (task === "preference" || !pieces) return null;
  if (report.gold === pieces) return "Every piece has labels already, so there is nothing to hand out. To have them checked or labelled again, start a campaign that says so.";
  const waiting = report.pieces.disputed + report.pieces.checking;
  if (waiting && !people.some((person) => person.is_checker)) return `A checker is needed for ${count(waiting, "piece")}. Send someone the checkers’ link, or open a piece and settle it yourself.`;
  return report.pieces.open && !report.gold ? "There is no gold yet, so nobody is tested. Open a few pieces, mark them yourself, and keep them as gold." : null;
}

function Links({ campaign, onChange }) {
  const renew = () => confirm({
    title: "Replace the links?",
    submit: "Replace",
    text: "Nobody can open the old links after this. Those who have joined carry on at the new ones.",
    action: () => post(`${PATH}links/`).then(onChange),
  });
  return html`
    <${Section} title="Links" actions=${html`<${Button} look="small quiet" onClick=${renew}>Replace<//>`}>
      <div class="card stack">
        <div class="field">
          <span class="muted small">For annotators. Add <code>?worker=ID</code> to fill in their id.</span>
          <${Copyable} label="Link for annotators" value=${campaign.annotator_url} />
        </div>
        ${campaign.task !== "preference" && html`
          <div class="field">
            <span class="muted small">For checkers, whose word is final.</span>
            <${Copyable} label="Link for checkers" value=${campaign.checker_url} />
          </div>`}
      </div>
    <//>`;
}

function Dashboard({ campaign, report, people, reload }) {
  const jobs = report.jobs.filter(({ state }) => state !== "succeeded");
  const advice = adviceFor(campaign, report, people);
  return html`
    <div class="columns">
      <div class="stack loose">
        <div class="stack">
          ${advice && html`<p class="notice info">${advice}</p>`}
          ${report.comparisons.map((one) => html`<${Comparison} ...${one} />`)}
          <${Standing} campaign=${campaign} report=${report} people=${people} />
        </div>
        <${People} people=${people} campaign=${campaign} onChange=${reload} />
        <${Pieces} campaign=${campaign} report=${report} />
      </div>
      <div class="stack loose">
        <${Links} campaign=${campaign} onChange=${reload} />
        ${jobs.length > 0 && html`<${Section} title="Cutting pieces"><${JobList} jobs=${jobs} onChange=${reload} /><//>`}
        ${campaign.instructions && html`<${Section} title="Instructions"><p class="card muted instructions">${campaign.instructions}</p><//>`}
      </div>
    </div>`;
}

function Campaign() {
  const state = useLoaded(load, [], ({ report }) => (report.jobs.some(isUnfinished) ? 2 : 10));
  const campaign = state.data?.campaign;
  const { name } = campaign ?? page.campaign;
  const change = (changes) => patch(PATH, changes).then(state.reload);
  const settings = () => ask({ title: "Settings", submit: "Save", body: html`<${Settings} campaign=${campaign} />`, action: (fields) => change(settingsIn(fields)) });
  return html`
    <${PageHead} title=${name} crumbs=${crumbs}
      detail=${campaign && dotted(TASKS[campaign.task].text, campaign.domain, `${campaign.people_per_piece} for each piece`)}>
      ${campaign && html`
        <${Button} icon=${campaign.paused ? "play" : "pause"} onClick=${() => change({ paused: !campaign.paused })}>${campaign.paused ? "Resume" : "Pause"}<//>
        <${Button} onClick=${settings}>Settings<//>`}
      <${RenameAndDelete} noun="campaign" name=${name} path=${PATH} loses="its pieces, people and results. Its accepted labels stay"
        parent=${crumbs.at(-1)[1]} onRenamed=${state.reload} />
    <//>
    <div class="stack"><${Loaded} from=${state}>${(data) => html`<${Dashboard} ...${data} reload=${state.reload} />`}<//></div>`;
}

mount(Campaign);

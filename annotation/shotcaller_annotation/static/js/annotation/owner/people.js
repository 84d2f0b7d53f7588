// The people in a campaign: their agreement, their time, and what the owner makes of them.
import { API, patch, post } from "../../lib/api.js";
import { clock } from "../../lib/format.js";
import { html } from "../../lib/preact.js";
import { Button, Icon } from "../../ui/buttons.js";
import { confirm } from "../../ui/dialogs.js";
import { Badge, Empty } from "../../ui/feedback.js";
import { Select } from "../../ui/fields.js";
import { Section } from "../../ui/layout.js";
import { toast } from "../../ui/toasts.js";
import { share } from "./words.js";

const STANDINGS = { good: ["Good", "good"], careless: ["Careless", "bad"], unqualified: ["Did not qualify", "bad"] };
const DOUBTFUL = 0.6;
const VERDICTS = [["", "By standing"], ["trusted", "Always"], ["barred", "Never"]];

/** A good standing means only that too little speaks against them so far. */
function standingOf({ is_checker: isChecker, standing, agreement }, { task }) {
  if (isChecker) return ["Checker", "info"];
  if (standing !== "good") return STANDINGS[standing];
  if (agreement === null) return ["New", ""];
  return task !== "preference" && agreement < DOUBTFUL ? ["In doubt", "busy"] : STANDINGS.good;
}

function Person({ person, campaign, onChange }) {
  const path = `annotators/${person.id}/`;
  const [standing, tone] = standingOf(person, campaign);
  const judge = (verdict) => patch(path, { verdict }).then(onChange, (error) => toast(error.message, "bad"));
  const readmit = () => confirm({
    title: `Let ${person.worker} in again?`,
    submit: "Let in again",
    text: "The next person to join with this id takes up their work and their code. The browser that they began in is signed out.",
    action: () => post(`${path}readmit/`),
  });
  return html`
    <tr>
      <th scope="row"><span class="clip" title=${person.worker}>${person.worker}</span></th>
      <td><${Badge} tone=${tone}>${standing}<//></td>
      <td class="number">${person.pieces_done}</td>
      <td class="number">${share(person.agreement)}</td>
      ${campaign.task !== "preference" && html`
        <td class="number">${share(person.gold_score)}</td>
        <td class="number">${Math.round(1000 * person.lag_seconds)} ms</td>`}
      <td class="number">${clock(person.seconds)}</td>
      <td><code>${campaign.completion_code || person.code}</code></td>
      <td><${Select} class="fit" aria-label="Count the answers of ${person.worker}" options=${VERDICTS} value=${person.verdict} onChange=${judge} /></td>
      <td><${Button} look="small quiet" icon="key" label="Let ${person.worker} in again" onClick=${readmit} /></td>
    </tr>`;
}

export function People({ people, campaign, onChange }) {
  const numbers = ["Pieces", "Agreement", ...(campaign.task === "preference" ? [] : ["On gold", "Lag"]), "Time"];
  const worstFirst = people.toSorted((a, b) => (a.agreement ?? 2) - (b.agreement ?? 2));
  const file = html`<a class="button small" download href="${API}campaigns/${campaign.id}/payroll/"><${Icon} name="download" />CSV</a>`;
  return html`
    <${Section} title="People" detail=${people.length > 1 && "The least agreeing first"} actions=${people.length > 0 && file}>
      ${people.length ? html`
        <div class="sheet"><table>
          <thead><tr><th>Worker</th><th>Standing</th>${numbers.map((name) => html`<th class="number">${name}</th>`)}<th>Code</th><th>Counted</th><td /></tr></thead>
          <tbody>${worstFirst.map((person) => html`<${Person} key=${person.id} person=${person} campaign=${campaign} onChange=${onChange} />`)}</tbody>
        </table></div>` : html`<${Empty} icon="people" title="Nobody has joined yet">Send the annotators’ link, or post it on a crowd platform.<//>`}
    <//>`;
}

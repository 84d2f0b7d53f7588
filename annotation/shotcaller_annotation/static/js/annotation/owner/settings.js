// The fields of a campaign that can change while it runs.
import { html, useId } from "../../lib/preact.js";
import { Field, SelectField } from "../../ui/fields.js";

const NUMBERS = ["people_per_piece", "checks", "pieces_per_person", "piece_seconds"];
const CHECKS = [[0, "Only disputes"], [1, "Every piece, once"], [2, "Every piece, twice"]];

/** A form's fields as the API takes them. */
export const settingsIn = (fields) =>
  Object.fromEntries(Object.entries(fields).flatMap(([name, text]) => (NUMBERS.includes(name) ? (text ? [[name, Number(text)]] : []) : [[name, text]])));

export function Settings({ campaign, children }) {
  const id = useId();
  const checks = [...CHECKS].sort(([a], [b]) => (b === campaign.checks) - (a === campaign.checks));
  return html`
    <div class="field">
      <label for=${id}>Instructions</label>
      <textarea id=${id} name="instructions" rows="2" maxlength="5000" defaultValue=${campaign.instructions}
        placeholder="What should people look for? They read this before they start." />
    </div>
    <div class="fields">
      <${Field} label="People for each piece" name="people_per_piece" type="number" min="1" max="20" required defaultValue=${campaign.people_per_piece} />
      ${campaign.task !== "preference" && html`<${SelectField} label="Checkers see" name="checks" options=${checks} />`}
      <${Field} label="Pieces for each person" name="pieces_per_person" type="number" min="1" max="1000" required defaultValue=${campaign.pieces_per_person} />
      <${Field} label="Completion code" name="completion_code" maxlength="100" placeholder="Each person gets their own" defaultValue=${campaign.completion_code} />
      ${children}
    </div>`;
}

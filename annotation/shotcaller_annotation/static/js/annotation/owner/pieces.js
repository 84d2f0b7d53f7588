// A campaign's pieces, a page at a time.
import { get } from "../../lib/api.js";
import { clock, framesPerSecond } from "../../lib/format.js";
import { useLoaded } from "../../lib/hooks.js";
import { html, useState } from "../../lib/preact.js";
import { Button } from "../../ui/buttons.js";
import { Badge, Loaded } from "../../ui/feedback.js";
import { Select } from "../../ui/fields.js";
import { Section } from "../../ui/layout.js";
import { STATES, pieceLink, share } from "./words.js";

const PAGE_SIZE = 25;

export const spanOf = ({ start, end, rate }) => [start, end].map((frame) => clock(frame / framesPerSecond(rate))).join("–");

export const PieceState = ({ piece }) =>
  piece.gold ? html`<${Badge} tone="busy">Gold<//>` : html`<${Badge} tone=${STATES[piece.state][1]}>${STATES[piece.state][0]}<//>`;

export function Pieces({ campaign, report }) {
  const [filter, setFilter] = useState(report.pieces.disputed ? "&state=disputed" : "");
  const [address, setAddress] = useState();
  const path = address ?? `pieces/?campaign=${campaign.id}&limit=${PAGE_SIZE}${filter}`;
  const list = useLoaded(() => get(path), [path, JSON.stringify(report.pieces), report.answers]);
  const states = Object.entries(STATES).map(([state, [text]]) => [`&state=${state}`, `${text} (${report.pieces[state]})`]);
  const options = [["", "All"], ...states, ["&gold=true", `Gold (${report.gold})`]];
  const choose = (value) => (setFilter(value), setAddress());
  const isMarked = campaign.task !== "preference";
  return html`
    <${Section} title="Pieces" actions=${html`<${Select} class="fit" aria-label="Show" options=${options} value=${filter} onChange=${choose} />`}>
      <${Loaded} from=${list}>
        ${({ results, next, previous }) => html`
          <div class="sheet"><table>
            <thead><tr><th>From</th><th>Stretch</th><th>State</th>${isMarked && html`<th class="number">Model’s doubt</th><th class="number">Agreement</th>`}</tr></thead>
            <tbody>
              ${results.toSorted((a, b) => a.name.localeCompare(b.name) || a.start - b.start).map((piece) => html`
                <tr key=${piece.id}>
                  <th scope="row"><span class="clip">${piece.name}</span></th>
                  <td><a href=${pieceLink(piece.id)}>${spanOf(piece)}</a></td>
                  <td><${PieceState} piece=${piece} /></td>
                  ${isMarked && html`<td class="number">${share(piece.uncertainty)}</td><td class="number">${share(piece.agreement)}</td>`}
                </tr>`)}
              ${!results.length && html`<tr><td colspan="5" class="faint">There are none.</td></tr>`}
            </tbody>
          </table></div>
          ${(next || previous) && html`
            <div class="row">
              <${Button} look="small" disabled=${!previous} onClick=${() => setAddress(previous)}>Previous<//>
              <${Button} look="small" disabled=${!next} onClick=${() => setAddress(next)}>Next<//>
            </div>`}`}
      <//>
    <//>`;
}

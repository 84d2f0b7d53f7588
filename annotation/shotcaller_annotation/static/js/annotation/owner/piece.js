// One piece with all its answers, where the owner settles a dispute or makes gold.
import { get, local, post } from "../../lib/api.js";
import { capital, dotted } from "../../lib/format.js";
import { useLoaded } from "../../lib/hooks.js";
import { mount, page } from "../../lib/page.js";
import { html, useState } from "../../lib/preact.js";
import { Button } from "../../ui/buttons.js";
import { Badge, Loaded } from "../../ui/feedback.js";
import { Check } from "../../ui/fields.js";
import { PageHead } from "../../ui/layout.js";
import { Bench, useMarking } from "../marking/bench.js";
import { PieceState, spanOf } from "./pieces.js";
import { campaignLink, crumbs, pieceLink, share } from "./words.js";

const PATH = `pieces/${page.piece}/`;
const OUTCOMES = { win: "good", loss: "bad" };

async function afterwards(piece) {
  const disputes = piece.state === "disputed" ? (await get(`pieces/?campaign=${piece.campaign}&state=disputed&limit=1`)).results : [];
  return disputes.length ? pieceLink(disputes[0].id) : campaignLink(piece.campaign);
}

function Ruling({ piece }) {
  const marking = useMarking(piece.material, local(piece.material.clips[0]), piece);
  const [gold, setGold] = useState(piece.gold || !piece.marks);
  const others = piece.answers.map(({ worker, purpose, score, counts, marks }) => ({
    name: worker,
    note: dotted(purpose === "check" && "checker", score !== null && share(score), !counts && "not counted"),
    marks,
  }));
  // An accepted answer may have frames on which people did not agree, and can be kept as it is.
  const isUntouched = piece.marks && !marking.canUndo;
  async function accept() {
    await post(`${PATH}ruling/`, { gold, answer: isUntouched ? undefined : marking.answer });
    location.assign(await afterwards(piece));
  }
  return html`
    <${Bench} marking=${marking} others=${others}>
      <${Check} label="Keep it as gold" hint="Annotators are tested on it, unawares." checked=${gold} onChange=${setGold} />
      <${Button} look="primary large" disabled=${!isUntouched && marking.marks.includes(null)} onClick=${accept}>Accept this answer<//>
    <//>`;
}

const Compared = ({ piece }) => html`
  <div class="stack comparison">
    <div class="pair">
      ${piece.material.clips.map((clip, index) => html`
        <figure class="stack tight"><video controls src=${local(clip)} /><figcaption class="muted">${index ? "Its rival" : piece.name}</figcaption></figure>`)}
    </div>
    <div class="row wrap">${piece.answers.map(({ worker, outcome }) => html`<${Badge} tone=${OUTCOMES[outcome]}>${worker}: ${capital(outcome)}<//>`)}</div>
  </div>`;

function Piece() {
  const state = useLoaded(() => get(PATH));
  const piece = state.data;
  return html`
    <${PageHead} title=${piece ? `${piece.name}, ${spanOf(piece)}` : "Piece"} crumbs=${[...crumbs, [page.campaign.name, campaignLink(page.campaign.id)]]}>
      ${piece && html`<${PieceState} piece=${piece} />`}
    <//>
    <${Loaded} from=${state}>${() => html`<${piece.material.task === "preference" ? Compared : Ruling} piece=${piece} />`}<//>`;
}

mount(Piece);

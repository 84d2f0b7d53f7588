// The head of the room: what is shown, undo, approval, links and exports.
import { all, get, newest, post, remove } from "../lib/api.js";
import { clock, count, dotted, when } from "../lib/format.js";
import { useLoaded } from "../lib/hooks.js";
import { links, page } from "../lib/page.js";
import { html, useState } from "../lib/preact.js";
import { Downloads } from "../edit/downloads.js";
import { JobList, isUnfinished, refreshSeconds } from "../jobs/list.js";
import { Button } from "../ui/buttons.js";
import { Dialog, DialogForm, open } from "../ui/dialogs.js";
import { Badge, Loaded } from "../ui/feedback.js";
import { Check, Field } from "../ui/fields.js";
import { Titled } from "../ui/layout.js";
import { showSecret } from "../ui/secret.js";
import { Tool } from "./controls.js";
import { EDIT, session } from "./session.js";

/** A version, and the jobs that are to render it. */
async function renderingOf(number) {
  const jobs = await newest(`jobs/?edit=${page.edit.id}&kind=render`);
  return { jobs: jobs.filter((job, index) => isUnfinished(job) || (!index && job.state === "failed")), version: await get(`${EDIT}versions/${number}/`) };
}

const render = (number) => post("jobs/", { kind: "render", edit: page.edit.id, version: number });

function Export({ number, close }) {
  const state = useLoaded(() => renderingOf(number), [], refreshSeconds);
  return html`
    <${Dialog} title="Export version ${number}" onClose=${close}>
      <div class="dialog-body stack"><${Loaded} from=${state}>${({ version, jobs }) => html`
        ${jobs.length > 0 && html`<${JobList} jobs=${jobs} onChange=${state.reload} />`}
        ${!version.video_url && page.can.edit && !jobs.some(isUnfinished) && html`
          <div class="row">
            <p class="grow faint small">Only what has changed since the last video is drawn again.</p>
            <${Button} look="primary" icon="film" onClick=${() => render(number).then(state.reload)}>Render the video<//>
          </div>`}
        <${Downloads} version=${version} />`}
      <//></div>
    <//>`;
}

function Share({ close }) {
  const state = useLoaded(() => all(`links/?edit=${page.edit.id}`));
  const [showsFootage, setShowsFootage] = useState(false);
  async function make({ note }) {
    const { url } = await post("links/", { edit: page.edit.id, note, shows_footage: showsFootage });
    const { version, jobs } = await renderingOf(session.latest);
    if (!showsFootage && !version.video_url && !jobs.some(isUnfinished)) await render(version.number);
    return () => showSecret("Read-only link", url, "Anyone who has it can watch the latest version, until you revoke it.");
  }
  return html`
    <${Dialog} title="Share" onClose=${close}>
      <${DialogForm} submit="Make a link" action=${make} onClose=${close}>
        <${Field} label="Whom it is for" name="note" maxlength="200" hint="The link plays the latest version's video, with no account. Comments stay private." />
        <${Check} label="Open the review room too" checked=${showsFootage} onChange=${setShowsFootage}
          hint="They can then play all the footage, even ranges that were removed." />
        <${Loaded} from=${state}>${(made) => made.length > 0 && html`
          <ul class="rows" aria-label="Links">
            ${made.map(({ id, note, shows_footage, created_at }) => html`
              <li key=${id}>
                <${Titled} title=${note || "A link"}>${dotted(shows_footage ? "Review room" : "Video", `made ${when(created_at)}`)}<//>
                <${Button} look="danger small" onClick=${() => remove(`links/${id}/`).then(state.reload)}>Revoke<//>
              </li>`)}
          </ul>`}
        <//>
      <//>
    <//>`;
}

function Approval({ number }) {
  const approvals = session.activity.approvals.filter(({ version }) => version === number);
  const isMine = approvals.some(({ user }) => user === page.user.id);
  const toggle = () => (isMine ? remove : post)(`${EDIT}versions/${number}/approval/`).then(() => session.refresh());
  return html`
    ${approvals.length > 0 && html`<${Badge} tone="good">Approved by ${approvals.map(({ user_name }) => user_name).join(", ")}<//>`}
    ${page.can.edit && html`<${Button} icon=${isMine ? "close" : "check"} onClick=${toggle}>${isMine ? "Withdraw" : "Approve"}<//>`}`;
}

export function Header() {
  const { programme, held, waiting, job, undos, redos, canCorrect } = session;
  const { number, shots, frameCount, rate } = programme;
  const status = job ? job.stage || "Waiting for a worker" : waiting ? "Solving…" : canCorrect ? "Saved" : "Read only";
  return html`
    <header class="room-head row">
      ${!page.shared && html`<a class="clip faint" href=${links.project(page.project.id)}>${page.project.name}</a><span class="faint">/</span>`}
      <h1 class="clip">${page.shared ? page.edit.name : html`<a href=${links.edit(page.edit.id)}>${page.edit.name}</a>`}</h1>
      <span class="faint small clip figures">${dotted(`Version ${number}`, clock(frameCount / rate), count(shots.length, "shot"))}</span>
      <span role="status"><${Badge} tone=${waiting ? "busy" : ""}>${status}<//></span>
      <span class="grow" />
      ${held && html`
        ${page.can.edit && html`<${Button} icon="retry" onClick=${() => session.correct({ restore: number })}>Restore this version<//>`}
        <${Button} look="quiet" onClick=${() => session.open(session.latest)}>Back to the latest<//>`}
      ${canCorrect && html`
        <${Tool} icon="undo" label="Undo" keys="Ctrl+Z" does=${() => session.undo()} disabled=${!undos.length} />
        <${Tool} icon="redo" label="Redo" keys="Ctrl+Shift+Z" does=${() => session.redo()} disabled=${!redos.length} />`}
      ${!page.shared && html`
        <${Approval} number=${number} />
        ${page.can.edit && html`<${Button} icon="link" onClick=${() => open((close) => html`<${Share} close=${close} />`)}>Share<//>`}
        <${Button} look="primary" icon="download" onClick=${() => open((close) => html`<${Export} number=${number} close=${close} />`)}>Export<//>`}
    </header>`;
}

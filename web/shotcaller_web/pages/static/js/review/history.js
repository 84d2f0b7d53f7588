// The side panel's comments and versions.
import { all, patch, post, remove } from "../lib/api.js";
import { count, dotted, when } from "../lib/format.js";
import { useLoaded } from "../lib/hooks.js";
import { page } from "../lib/page.js";
import { html, useState } from "../lib/preact.js";
import { useWatched } from "../lib/watching.js";
import { Button } from "../ui/buttons.js";
import { Badge, Empty, Loaded } from "../ui/feedback.js";
import { toast } from "../ui/toasts.js";
import { LongList, Moment } from "./lists.js";
import { EDIT, session, transport } from "./session.js";

const refresh = () => session.refresh();

function NewComment() {
  const [text, setText] = useState("");
  const frame = useWatched(transport, () => transport.frame);
  async function send(event) {
    event.preventDefault();
    document.activeElement.blur();
    setText("");
    const comment = { edit: page.edit.id, version: session.programme.number, frame, text };
    await post("comments/", comment).then(refresh, (error) => (setText(text), toast(error.message, "bad")));
  }
  return html`
    <form class="row" onSubmit=${send}>
      <input id="new-comment" aria-label="Comment" placeholder="Comment at ${session.programme.timecode(frame)}" required maxlength="2000"
        autocomplete="off" value=${text} onInput=${({ target }) => setText(target.value)} onFocus=${() => transport.pause()} />
      <${Button} type="submit">Add<//>
    </form>`;
}

const Comment = ({ comment: { id, frame, text, resolved, author, author_name, version, created_at } }) => html`
  <li class=${resolved ? "dim" : ""}>
    <div class="row small">
      <button class="at figures" onClick=${() => transport.seek(frame)}>${session.programme.timecode(frame)}</button>
      <span class="grow clip faint">${dotted(author_name, `version ${version}`, when(created_at))}</span>
      ${(page.can.edit || author === page.user.id) && html`
        <${Button} look="quiet small" icon=${resolved ? "retry" : "check"} label=${resolved ? "Open again" : "Resolve"}
          onClick=${() => patch(`comments/${id}/`, { resolved: !resolved }).then(refresh)} />
        <${Button} look="quiet small" icon="trash" label="Delete the comment" onClick=${() => remove(`comments/${id}/`).then(refresh)} />`}
    </div>
    <p>${text}</p>
  </li>`;

export function Comments() {
  const { comments } = session.activity;
  return html`
    <${NewComment} />
    ${comments.length
      ? html`<ol class="scrolling comments" aria-label="Comments">${comments.map((comment) => html`<${Comment} key=${comment.id} comment=${comment} />`)}</ol>`
      : html`<${Empty} icon="people" title="No comments yet">A comment stays on its frame, whatever is corrected.<//>`}`;
}

function Comparison() {
  const { programme, differences, onAir } = session.compared;
  const shownBy = (version, frame) => {
    const shot = version.shotAt(frame);
    return shot && (version.cameraOf(shot) ?? "");
  };
  function titleOf({ start }) {
    const [now, then] = [shownBy(session.programme, start), shownBy(programme, start)];
    if (now === undefined || then === undefined) return now === undefined ? "Left out" : "Put back";
    return now === then ? "Another view" : `${now} in place of ${then}`;
  }
  return html`
    <header class="row">
      <span class="grow small">${count(differences.length, "difference")} from version ${programme.number}</span>
      <${Button} look="small" aria-pressed=${onAir} onClick=${() => session.swap()}>${onAir ? "Back" : "Watch it"} <kbd>B</kbd><//>
      <${Button} look="quiet small" icon="close" label="Stop comparing" onClick=${() => session.compare(null)} />
    </header>
    <${LongList} rows=${differences} label="Differences">${(range) => html`<${Moment} ...${range} title=${titleOf(range)} />`}<//>`;
}

export function Versions() {
  const state = useLoaded(() => all(`${EDIT}versions/`), [session.latest]);
  const { programme, activity, compared } = session;
  if (compared) return html`<${Comparison} />`;
  return html`
    <${Loaded} from=${state}>${(versions) => html`
      <${LongList} rows=${versions} label="Versions" current=${versions.findIndex(({ number }) => number === programme.number)}>
        ${({ number, note, created_by, created_at }) => html`
          <button class="moment grow" title=${note} onClick=${() => session.open(number)}>
            <span class="clip"><strong>${number}</strong> ${note || (number === 1 ? "The first edit" : "")}</span>
            <span class="clip faint small">${dotted(created_by, when(created_at))}</span>
          </button>
          ${activity.approvals.some(({ version }) => version === number) && html`<${Badge} tone="good">Approved<//>`}
          ${number !== programme.number && html`
            <${Button} look="quiet small" aria-label="Compare with version ${number}" onClick=${() => session.compare(number)}>Compare<//>`}`}
      <//>`}
    <//>`;
}

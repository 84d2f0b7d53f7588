// A team: its members, its invitations and its storage.
import { all, get, patch, remove } from "../lib/api.js";
import { bytes, capital, count } from "../lib/format.js";
import { useLoaded } from "../lib/hooks.js";
import { mount, page } from "../lib/page.js";
import { html } from "../lib/preact.js";
import { Button } from "../ui/buttons.js";
import { ask, askName, confirm } from "../ui/dialogs.js";
import { Badge, Loaded, Progress } from "../ui/feedback.js";
import { Field, Select } from "../ui/fields.js";
import { PageHead, Section, Titled } from "../ui/layout.js";
import { toast } from "../ui/toasts.js";
import { Invitations, invite } from "./invitations.js";
import { ROLES, roleOptions } from "./roles.js";

const PATH = `teams/${page.team.id}/`;

async function load() {
  const scope = `?team=${page.team.id}`;
  const [team, members, invitations] = await Promise.all([
    get(PATH), all(`members/${scope}`), page.can.manage ? all(`invitations/${scope}`) : [],
  ]);
  members.sort((a, b) => ROLES.indexOf(a.role) - ROLES.indexOf(b.role) || a.name.localeCompare(b.name));
  return { team, members, invitations };
}

function Member({ member, onChange }) {
  const [path, isMe] = [`members/${member.id}/`, member.user === page.user.id];
  const assign = (role) => patch(path, { role }).then(() => (isMe ? location.assign("/") : toast(`${member.name} is now ${role}.`)));
  function choose(role) {
    if (!isMe && role !== "owner") return assign(role).catch((error) => toast(error.message, "bad")).then(onChange);
    // Puts the list back as it is, until the change is confirmed.
    onChange();
    const text = isMe
      ? "You will no longer manage the team, and only another owner can undo it."
      : `${member.name} will be able to remove any member, you included, and to delete the team.`;
    confirm({ title: `Change the role to ${role}?`, text, submit: "Change the role", action: () => assign(role).then(onChange) });
  }
  const expel = () => confirm({
    title: "Remove this member?",
    text: `${member.name} loses access at once, and their API tokens stop working. What they made stays.`,
    submit: "Remove",
    action: () => remove(path).then(onChange),
  });
  return html`
    <li>
      <span class="avatar" aria-hidden="true">${[...member.name][0]?.toUpperCase()}</span>
      <${Titled} title=${isMe ? `${member.name} (you)` : member.name}>${member.email}<//>
      ${page.can.manage
        ? html`
          <${Select} class="fit" aria-label="Role of ${member.name}" options=${roleOptions()} value=${member.role} onChange=${choose} />
          <${Button} look="quiet" icon="trash" label="Remove ${member.name}" disabled=${isMe} onClick=${expel} />`
        : html`<${Badge}>${capital(member.role)}<//>`}
    </li>`;
}

function Storage({ team: { storage_used, storage_limit, largest_file } }) {
  const share = Math.min(1, storage_used / storage_limit);
  return html`
    <${Section} title="Storage">
      <div class="card stack tight">
        <p class="muted"><strong>${bytes(storage_used)}</strong> of ${bytes(storage_limit)} used</p>
        <${Progress} label="Storage used" value=${share} tone=${share > 0.9 ? "bad" : ""} />
        <p class="faint small">Footage, review copies, versions, renders and annotators’ clips all count. One file may be up to ${bytes(largest_file)}.</p>
      </div>
    <//>`;
}

function rename() {
  const action = (fields) => patch(PATH, fields).then(() => location.reload());
  askName({ title: "Rename the team", name: page.team.name, longest: 100, action });
}

function disband() {
  ask({
    title: "Delete this team?",
    submit: "Delete everything",
    danger: true,
    body: html`
      <p class="muted">Every project, file and edit of <strong>${page.team.name}</strong> will be removed. This cannot be undone.</p>
      <${Field} label="Type the team’s name" name="name" required autofocus />`,
    async action({ name }) {
      if (name.trim() !== page.team.name) throw new Error("That is not the team’s name.");
      await remove(PATH);
      location.assign("/");
    },
  });
}

function Team() {
  const state = useLoaded(load);
  return html`
    <div class="reading">
      <${PageHead} title=${page.team.name}>
        ${page.can.manage && html`
          <${Button} look="quiet" icon="pencil" label="Rename the team" onClick=${rename} />
          <${Button} look="quiet" icon="trash" label="Delete the team" onClick=${disband} />
          <${Button} look="primary" icon="plus" onClick=${() => invite(state.reload)}>Invite someone<//>`}
      <//>
      <div class="stack loose">
        <${Loaded} from=${state}>
          ${({ team, members, invitations }) => html`
            <${Section} title="Members" detail=${count(members.length, "member")}>
              <ul class="rows">${members.map((member) => html`<${Member} key=${member.id} member=${member} onChange=${state.reload} />`)}</ul>
            <//>
            <${Invitations} invitations=${invitations} onChange=${state.reload} />
            <${Storage} team=${team} />`}
        <//>
      </div>
    </div>`;
}

mount(Team);

// One's own name, password and teams.
import { all, patch, post, remove } from "../lib/api.js";
import { capital } from "../lib/format.js";
import { useLoaded } from "../lib/hooks.js";
import { links, mount, page } from "../lib/page.js";
import { html } from "../lib/preact.js";
import { Button } from "../ui/buttons.js";
import { askName, confirm } from "../ui/dialogs.js";
import { Empty, Loaded } from "../ui/feedback.js";
import { PageHead, Section, Titled } from "../ui/layout.js";

function rename() {
  const action = (fields) => patch("me/", fields).then(() => location.reload());
  askName({ title: "Your name", submit: "Save", name: page.user.name, longest: 100, action });
}

function createTeam() {
  const action = (fields) => post("teams/", fields).then(({ id }) => location.assign(links.projects(id)));
  askName({ title: "New team", submit: "Create team", longest: 100, action });
}

function leave(team) {
  confirm({
    title: "Leave this team?",
    text: `You will need a new invitation to return to ${team.name}.`,
    submit: "Leave",
    async action() {
      const mine = (await all(`members/?team=${team.id}`)).find(({ user }) => user === page.user.id);
      await remove(`members/${mine.id}/`);
      location.reload();
    },
  });
}

const Teams = ({ teams }) => teams.length
  ? html`
    <ul class="rows">
      ${teams.map((team) => html`
        <li key=${team.id}>
          <${Titled} title=${team.name}>${capital(team.role)}<//>
          <a class="button small" href=${links.projects(team.id)}>Open</a>
          <${Button} look="small quiet" onClick=${() => leave(team)}>Leave<//>
        </li>`)}
    </ul>`
  : html`
    <${Empty} icon="people" title="You are in no team">
      ${page.user.isAdmin ? "Make one to start a project." : "Ask a team’s owner for an invitation link."}
    <//>`;

function Account() {
  const teams = useLoaded(() => all("teams/"));
  return html`
    <div class="reading">
      <${PageHead} title="Your account" />
      <div class="stack loose">
        <ul class="rows">
          <li>
            <${Titled} title=${page.user.name}>${page.user.email}<//>
            <${Button} look="small" onClick=${rename}>Change name<//>
            <a class="button small" href="/account/password/">Change password</a>
          </li>
        </ul>
        <${Section} title="Teams" actions=${page.user.isAdmin && html`<${Button} icon="plus" onClick=${createTeam}>New team<//>`}>
          <${Loaded} from=${teams}>${(rows) => html`<${Teams} teams=${rows} />`}<//>
        <//>
      </div>
    </div>`;
}

mount(Account);

// API tokens: one's own, and for an owner everyone's.
import { all, post, remove } from "../lib/api.js";
import { capital, dotted, expiry, when } from "../lib/format.js";
import { useLoaded } from "../lib/hooks.js";
import { page } from "../lib/page.js";
import { html } from "../lib/preact.js";
import { Button, Icon } from "../ui/buttons.js";
import { ask, confirm } from "../ui/dialogs.js";
import { Badge, Empty, Loaded } from "../ui/feedback.js";
import { Field, SelectField } from "../ui/fields.js";
import { Section, Titled } from "../ui/layout.js";
import { showSecret } from "../ui/secret.js";
import { ROLES, RoleField } from "./roles.js";

const LIVES = [["", "Never"], [30, "In 30 days"], [90, "In 90 days"], [365, "In a year"]];

function create(onChange) {
  ask({
    title: "New API token",
    submit: "Create token",
    body: html`
      <${Field} label="Name" name="name" maxlength="100" placeholder="Publishing script" required autofocus />
      <${RoleField} roles=${ROLES.slice(ROLES.indexOf(page.team.role), -1)} initial=${page.can.edit ? "editor" : "viewer"} />
      <${SelectField} label="Expires" name="days" options=${LIVES} />`,
    async action({ name, role, days }) {
      const expires_at = days ? new Date(Date.now() + days * 86_400_000) : null;
      const { secret } = await post("tokens/", { team: page.team.id, name, role, expires_at });
      await onChange();
      return () => showSecret("Your new token", secret, "Keep it as you would a password.");
    },
  });
}

function Token({ token, onChange }) {
  const revoke = () => confirm({
    title: "Revoke this token?",
    text: `Whatever uses “${token.name}” will stop working at once.`,
    submit: "Revoke",
    action: () => remove(`tokens/${token.id}/`).then(onChange),
  });
  const used = token.last_used_at ? `used ${when(token.last_used_at)}` : "never used";
  return html`
    <li>
      <${Icon} name="key" />
      <${Titled} title=${token.name}>
        ${dotted(`${token.prefix}…`, token.user_name, used, token.expires_at && expiry(token.expires_at))}
      <//>
      <${Badge}>${capital(token.role)}<//>
      <${Button} look="small" onClick=${revoke}>Revoke<//>
    </li>`;
}

export function Tokens() {
  const tokens = useLoaded(() => all(`tokens/?team=${page.team.id}`));
  return html`
    <${Section} title="Tokens" detail="A token acts for you in this team, and never does more than you may."
      actions=${html`<${Button} icon="plus" onClick=${() => create(tokens.reload)}>New token<//>`}>
      <${Loaded} from=${tokens}>
        ${(rows) => rows.length
          ? html`<ul class="rows">${rows.map((token) => html`<${Token} key=${token.id} token=${token} onChange=${tokens.reload} />`)}</ul>`
          : html`<${Empty} icon="key" title="No tokens yet">A script needs one to upload footage or to fetch edit plans.<//>`}
      <//>
      <pre tabindex="0">curl -H "Authorization: Bearer $TOKEN" ${location.origin}/api/v1/edits/</pre>
    <//>`;
}

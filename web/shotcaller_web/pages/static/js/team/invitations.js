// Inviting people by a link, and the links that are still unused.
import { post, remove } from "../lib/api.js";
import { capital, dotted, expiry, when } from "../lib/format.js";
import { page } from "../lib/page.js";
import { html } from "../lib/preact.js";
import { Button, Icon } from "../ui/buttons.js";
import { ask } from "../ui/dialogs.js";
import { Field } from "../ui/fields.js";
import { Section, Titled } from "../ui/layout.js";
import { showSecret } from "../ui/secret.js";
import { RoleField } from "./roles.js";

export function invite(onChange) {
  ask({
    title: "Invite someone",
    submit: "Make the link",
    body: html`
      <${Field} label="Who is it for?" name="note" maxlength="100" hint="Optional, and only to remind you." autofocus />
      <${RoleField} initial="editor" />`,
    async action(fields) {
      const { url, expires_at } = await post("invitations/", { ...fields, team: page.team.id });
      await onChange();
      return () => showSecret("Send this link", url, `It lets one person in, and expires ${when(expires_at)}.`);
    },
  });
}

export const Invitations = ({ invitations, onChange }) => invitations.length > 0 && html`
  <${Section} title="Unused invitations">
    <ul class="rows">
      ${invitations.map(({ id, note, role, expires_at }) => html`
        <li key=${id}>
          <${Icon} name="link" />
          <${Titled} title=${note || "Anyone with the link"}>${dotted(capital(role), expiry(expires_at))}<//>
          <${Button} look="small" onClick=${() => remove(`invitations/${id}/`).then(onChange)}>Withdraw<//>
        </li>`)}
    </ul>
  <//>`;

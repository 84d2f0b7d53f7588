// The roles, from the most to the least that they allow.
import { capital } from "../lib/format.js";
import { html, useState } from "../lib/preact.js";
import { SelectField } from "../ui/fields.js";

const MEANINGS = {
  owner: "Also manages the team, its members and its webhooks.",
  editor: "Uploads footage, and makes and deletes edits.",
  viewer: "Watches and downloads.",
  annotator: "Sees no projects or footage.",
};
export const ROLES = Object.keys(MEANINGS);

export const roleOptions = (roles = ROLES) => roles.map((role) => [role, capital(role)]);

export function RoleField({ roles, initial }) {
  const [role, setRole] = useState(initial);
  return html`<${SelectField} label="Role" name="role" options=${roleOptions(roles)} value=${role} hint=${MEANINGS[role]} onChange=${setRole} />`;
}

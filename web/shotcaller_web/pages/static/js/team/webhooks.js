// Where finished jobs are announced, and how the last announcements went.
import { all, get, post, remove } from "../lib/api.js";
import { capital, dotted, when } from "../lib/format.js";
import { useLoaded } from "../lib/hooks.js";
import { page } from "../lib/page.js";
import { html } from "../lib/preact.js";
import { Button, Icon } from "../ui/buttons.js";
import { ask, confirm } from "../ui/dialogs.js";
import { Badge, Empty, Loaded } from "../ui/feedback.js";
import { Field } from "../ui/fields.js";
import { Section, Titled } from "../ui/layout.js";
import { showSecret } from "../ui/secret.js";

const TONES = { pending: "busy", delivered: "good", failed: "bad" };

function create(onChange) {
  ask({
    title: "New webhook",
    submit: "Add webhook",
    body: html`<${Field} label="Address" name="url" type="url" placeholder="https://example.com/shotcaller" required autofocus />`,
    async action({ url }) {
      const { secret } = await post("webhooks/", { team: page.team.id, url });
      await onChange();
      return () => showSecret("Its signing secret", secret, "Your server checks each request’s signature with it.");
    },
  });
}

function Webhook({ webhook, onChange }) {
  const path = `webhooks/${webhook.id}/`;
  const deliveries = useLoaded(
    async () => (await get(`${path}deliveries/?limit=5`)).results,
    [],
    (rows) => rows.some(({ state }) => state === "pending") && 3,
  );
  const discard = () => confirm({
    title: "Delete this webhook?",
    text: `Nothing more will be sent to ${webhook.url}`,
    action: () => remove(path).then(onChange),
  });
  return html`
    <li>
      <${Icon} name="link" />
      <${Titled} title=${webhook.url}>Added ${when(webhook.created_at)}<//>
      <${Button} look="small" onClick=${() => post(`${path}ping/`).then(deliveries.reload)}>Send a test<//>
      <${Button} look="small quiet" icon="trash" label="Delete ${webhook.url}" onClick=${discard} />
      ${deliveries.data?.map(({ id, state, event, outcome, created_at }) => html`
        <div class="row whole small muted" key=${id}>
          <${Badge} tone=${TONES[state]}>${capital(state)}<//>
          <p class="grow">${dotted(event, outcome, when(created_at))}</p>
        </div>`)}
    </li>`;
}

export function Webhooks() {
  const webhooks = useLoaded(() => all(`webhooks/?team=${page.team.id}`));
  return html`
    <${Section} title="Webhooks" detail="A signed request tells your server that a job has ended."
      actions=${html`<${Button} icon="plus" onClick=${() => create(webhooks.reload)}>New webhook<//>`}>
      <${Loaded} from=${webhooks}>
        ${(rows) => rows.length
          ? html`<ul class="rows">${rows.map((row) => html`<${Webhook} key=${row.id} webhook=${row} onChange=${webhooks.reload} />`)}</ul>`
          : html`<${Empty} icon="link" title="No webhooks yet">Add one, and your scripts need not keep asking.<//>`}
      <//>
    <//>`;
}

// The project's finished edits.
import { local } from "../lib/api.js";
import { clock, count, dotted, when } from "../lib/format.js";
import { useSeen } from "../lib/hooks.js";
import { links } from "../lib/page.js";
import { html } from "../lib/preact.js";
import { KINDS, noticesOf } from "../jobs/list.js";
import { Icon } from "../ui/buttons.js";
import { Badge, Empty } from "../ui/feedback.js";

function EditTile({ edit, jobs }) {
  const [ref, seen] = useSeen();
  const { video_url, duration, shot_count, number, created_at } = edit.latest;
  const notices = noticesOf(jobs.filter((job) => job.edit === edit.id));
  return html`
    <a class="tile" ref=${ref} href=${links.edit(edit.id)}>
      <div class="picture">
        <${Icon} name="cut" />
        ${seen && video_url && html`
          <video muted preload="metadata" tabindex="-1" aria-hidden="true" src="${local(video_url)}#t=${duration / 2}" />`}
        <span class="stamp">${clock(duration)}</span>
      </div>
      <div class="tile-text">
        <h3 class="clip" title=${edit.name}>${edit.name}</h3>
        <p class="muted small">${dotted(KINDS[edit.kind], count(shot_count, "shot"))}</p>
        <p class="faint small">${dotted(`Version ${number}`, when(created_at))}</p>
        ${notices.length > 0 && html`<${Badge} tone="busy">${count(notices.length, "notice")}<//>`}
      </div>
    </a>`;
}

export const EditList = ({ edits, jobs }) => edits.length
  ? html`<div class="edits">${edits.map((edit) => html`<${EditTile} key=${edit.id} edit=${edit} jobs=${jobs} />`)}</div>`
  : html`<${Empty} icon="cut" title="No edits yet">A finished edit appears here, to play and to download.<//>`;

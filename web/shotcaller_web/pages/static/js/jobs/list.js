// Jobs, with their stage and time left, and what can be done about each.
import { post, remove } from "../lib/api.js";
import { dotted, percent, timeLeft, when } from "../lib/format.js";
import { page } from "../lib/page.js";
import { html } from "../lib/preact.js";
import { Button } from "../ui/buttons.js";
import { Badge, Progress } from "../ui/feedback.js";
import { Titled } from "../ui/layout.js";

export const KINDS = {
  ingest: "Review copy",
  propose: "Proposal",
  pilot: "360° pilot",
  cut: "Multi-camera cut",
  replan: "New version",
  correct: "Correction",
  render: "Render",
  angles: "Camera files",
  train: "Training",
  campaign: "Pieces to annotate",
  imported: "Imported plan",
};
const STATES = {
  queued: ["Queued", "info"],
  running: ["Running", "busy"],
  succeeded: ["Done", "good"],
  failed: ["Failed", "bad"],
  cancelled: ["Cancelled", ""],
};

export const isUnfinished = (job) => job.state === "queued" || job.state === "running";

/** How soon a page that shows these jobs should look again. */
export const refreshSeconds = ({ jobs }) => (jobs.some(isUnfinished) ? 1 : 10);

/** What jobs have to tell even though they succeeded, such as that a file was left out. */
export const noticesOf = (jobs) => [...new Set(jobs.flatMap((job) => job.notices))];

export function Notices({ jobs }) {
  const notices = noticesOf(jobs);
  return notices.length > 0 && html`<ul class="notice busy" aria-label="Notices">${notices.map((text) => html`<li>${text}</li>`)}</ul>`;
}

export function JobProgress({ job }) {
  const running = job.state === "running";
  return html`
    <div class="stack tight whole">
      <${Progress} label=${job.name} value=${running ? job.progress : null} tone=${running ? "" : "info"} />
      <div class="row small muted figures">
        <span class="grow clip">${job.stage || (running ? "Starting" : "Waiting for its turn")}</span>
        ${running && dotted(percent(job.progress), timeLeft(job.seconds_left))}
      </div>
    </div>`;
}

function Actions({ job, onChange }) {
  const doing = (request, path) => () => request(`jobs/${job.id}/${path}`).then(onChange);
  if (isUnfinished(job)) return html`<${Button} look="small" onClick=${doing(post, "cancel/")}>Cancel<//>`;
  if (job.state === "succeeded") return null;
  return html`
    <${Button} look="small" icon="retry" onClick=${doing(post, "retry/")}>Retry<//>
    <${Button} look="small quiet" onClick=${doing(remove, "")}>Dismiss<//>`;
}

/** `next(job)` may give a further button for a job. */
export const JobList = ({ jobs, next, onChange }) => html`
  <ul class="rows">
    ${jobs.map((job) => {
      const [state, tone] = STATES[job.state];
      const buttons = job.state === "succeeded" ? null : html`<${Actions} job=${job} onChange=${onChange} />`;
      return html`
        <li key=${job.id}>
          <${Titled} title=${job.name}>${dotted(KINDS[job.kind], when(job.finished_at ?? job.created_at))}<//>
          ${next?.(job) || html`<${Badge} tone=${tone}>${state}<//>`}
          ${isUnfinished(job) && html`<${JobProgress} job=${job} />`}
          ${job.error && html`<p class="problem whole">${job.error}</p>`}
          ${page.can.edit && buttons && html`<div class="row whole">${buttons}</div>`}
        </li>`;
    })}
  </ul>`;

// A project: its footage on the left, and on the right what is being made from it.
import { all, get, newest, post } from "../lib/api.js";
import { bytes, count, dotted } from "../lib/format.js";
import { useLoaded } from "../lib/hooks.js";
import { links, mount, page } from "../lib/page.js";
import { html, useMemo, useState } from "../lib/preact.js";
import { JobList, isUnfinished, refreshSeconds } from "../jobs/list.js";
import { Button } from "../ui/buttons.js";
import { Empty, Loaded } from "../ui/feedback.js";
import { PageHead, Section } from "../ui/layout.js";
import { RenameAndDelete } from "../ui/manage.js";
import { DropZone } from "./dropzone.js";
import { EditList } from "./edits.js";
import { FootageTile } from "./footage.js";
import { NewEdit } from "./new-edit.js";
import { Transfers } from "./transfers.js";
import { Uploads } from "./uploads.js";

const PATH = `projects/${page.project.id}/`;
const byName = new Intl.Collator("en", { numeric: true }).compare;
const sameFootage = (a, b) => a.length === b.length && a.every((id) => b.includes(id));

async function load() {
  const scope = `?project=${page.project.id}`;
  // Jobs come first, so that whatever a finished job made is in the lists that follow.
  const jobs = await newest(`jobs/${scope}`);
  const [project, footage, edits] = await Promise.all([get(PATH), all(`footage/${scope}`), all(`edits/${scope}`)]);
  return { project, jobs, edits, footage: footage.sort((a, b) => byName(a.path, b.path)) };
}

/** The jobs that are under way, or that someone should look at. A finished edit speaks for itself. */
function notable(jobs, footage) {
  return jobs.filter((job, index) => {
    if (job.kind === "ingest") {
      const usable = footage.some(({ id, state }) => id === job.footage[0] && state === "ready");
      return usable && !isUnfinished(job) && job.state !== "succeeded";
    }
    if (job.kind !== "propose" || isUnfinished(job)) return job.state !== "succeeded";
    return page.can.edit && !jobs.slice(0, index).some((later) => later.kind !== "ingest" && sameFootage(later.footage, job.footage));
  });
}

/** Until the user says otherwise, the next edit takes the footage that no edit has taken. */
function usePicks({ footage, edits, jobs }) {
  const [chosen, setChosen] = useState({});
  const directing = jobs.filter((job) => ["pilot", "cut"].includes(job.kind) && isUnfinished(job));
  const taken = new Set([...edits, ...directing].flatMap((row) => row.footage));
  const ready = footage.filter(({ state }) => state === "ready").map(({ id }) => id);
  const picked = ready.filter((id) => chosen[id] ?? !taken.has(id));
  const pick = (ids, on) => setChosen({ ...chosen, ...Object.fromEntries(ids.map((id) => [id, on])) });
  return { ready, picked, pick, reset: () => setChosen({}) };
}

function Footage({ data: { footage, edits, jobs }, picks, onPropose, reload }) {
  const [, redraw] = useState();
  const uploads = useMemo(() => new Uploads(page.project.id, { onChange: () => redraw({}), onStored: reload }), []);
  const stored = footage.filter(({ state }) => state !== "uploading");
  const { ready, picked, pick } = picks;
  const everything = picked.length === ready.length;
  const total = stored.length > 0 && dotted(count(stored.length, "file"), bytes(stored.reduce((sum, { size }) => sum + size, 0)));
  const actions = page.can.edit && ready.length > 0 && html`
    <${Button} look="quiet" onClick=${() => pick(ready, !everything)}>Select ${everything ? "none" : "all"}<//>
    <${Button} look=${picked.length ? "primary" : ""} icon="cut" disabled=${!picked.length} onClick=${onPropose}>
      ${picked.length ? `Make an edit from ${count(picked.length, "file")}` : "Select footage to edit"}
    <//>`;
  return html`
    <${Section} title="Footage" detail=${total} actions=${actions}>
      ${page.can.edit
        ? html`<${DropZone} alone=${!footage.length && !uploads.items.length} onFiles=${(files) => uploads.add(files)} />`
        : !footage.length && html`<${Empty} icon="film" title="No footage yet">An editor of your team can add some.<//>`}
      <${Transfers} uploads=${uploads} footage=${footage} onChange=${reload} />
      <ul class="tiles footage">
        ${stored.map((item) => html`
          <${FootageTile} key=${item.id} footage=${item} edits=${edits} onChange=${reload}
            ingest=${jobs.find((job) => job.kind === "ingest" && job.footage[0] === item.id && isUnfinished(job))}
            picked=${picked.includes(item.id)} onPick=${(on) => pick([item.id], on)} />`)}
      </ul>
    <//>`;
}

function Workspace({ data, reload }) {
  const picks = usePicks(data);
  const [opened, setOpened] = useState();
  const proposal = data.jobs.find(({ id }) => id === opened);
  const proposed = data.footage.filter(({ id }) => proposal?.footage.includes(id));
  const jobs = notable(data.jobs, data.footage);
  async function propose() {
    const serves = (job) => job.kind === "propose" && sameFootage(job.footage, picks.picked) && (isUnfinished(job) || job.state === "succeeded");
    const job = data.jobs.find(serves) ?? (await post("jobs/", { kind: "propose", footage: picks.picked }));
    setOpened(job.id);
    await reload();
  }
  const review = (job) => job.kind === "propose" && job.state === "succeeded" && html`
    <${Button} look="small primary" onClick=${() => setOpened(job.id)}>Review<//>`;
  return html`
    <div class="columns">
      <${Footage} data=${data} picks=${picks} onPropose=${propose} reload=${reload} />
      <div class="results stack loose">
        ${jobs.length > 0 && html`<${Section} title="Jobs"><${JobList} jobs=${jobs} next=${review} onChange=${reload} /><//>`}
        <${Section} title="Edits"><${EditList} edits=${data.edits} jobs=${data.jobs} /><//>
      </div>
    </div>
    ${proposed.length === proposal?.footage.length && html`
      <${NewEdit} key=${proposal.id} proposal=${proposal} footage=${proposed}
        arriving=${data.footage.some(({ state }) => state === "uploading" || state === "checking")}
        onStarted=${() => reload().then(picks.reset)} onClose=${() => setOpened(null)} />`}`;
}

function Project() {
  const state = useLoaded(load, [], refreshSeconds);
  const { name } = state.data?.project ?? page.project;
  return html`
    <${PageHead} title=${name} crumbs=${[["Projects", links.projects()]]}>
      <a class="button" href=${links.annotation(page.project.id)}>Annotation</a>
      <a class="button" href=${links.models(page.project.id)}>Models</a>
      ${page.can.edit && html`
        <${RenameAndDelete} noun="project" name=${name} path=${PATH} loses="all its footage, edits and labels"
          parent=${links.projects()} onRenamed=${state.reload} />`}
    <//>
    <div class="stack">
      <${Loaded} from=${state}>${(data) => html`<${Workspace} data=${data} reload=${state.reload} />`}<//>
    </div>`;
}

mount(Project);

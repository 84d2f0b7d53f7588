// A finished edit. It shows the latest version, unless the address names another.
import { all, get, local, newest, post } from "../lib/api.js";
import { clock, count, dotted, when } from "../lib/format.js";
import { useLoaded } from "../lib/hooks.js";
import { links, mount, page } from "../lib/page.js";
import { html, useState } from "../lib/preact.js";
import { JobList, KINDS, Notices, isUnfinished, refreshSeconds } from "../jobs/list.js";
import { Button, Icon } from "../ui/buttons.js";
import { Empty, Loaded } from "../ui/feedback.js";
import { Select } from "../ui/fields.js";
import { PageHead, Section } from "../ui/layout.js";
import { RenameAndDelete } from "../ui/manage.js";
import { Downloads, downloadLink } from "./downloads.js";
import { askNewVersion } from "./new-version.js";
import { Screening } from "./screening.js";

const PATH = `edits/${page.edit.id}/`;
const CRUMBS = [["Projects", links.projects()], [page.project.name, links.project(page.project.id)]];

async function load() {
  const jobs = await newest(`jobs/?edit=${page.edit.id}`);
  const [edit, versions] = await Promise.all([get(PATH), all(`${PATH}versions/`)]);
  return { edit, versions, jobs };
}

function Unrendered({ version, busy, reload }) {
  const render = () => post("jobs/", { kind: "render", edit: page.edit.id, version: version.number }).then(reload);
  const action = page.can.edit && !busy && html`<${Button} look="primary" icon="play" onClick=${render}>Render the video<//>`;
  return html`
    <div class="screen">
      <${Empty} icon="film" title=${busy ? "The video is on its way" : "This version has no video yet"} action=${action}>
        Its timelines are ready to download.
      <//>
    </div>`;
}

function Version({ data: { edit, versions, jobs }, reload }) {
  const [wanted, setWanted] = useState(Number(new URLSearchParams(location.search).get("version")));
  const version = versions.find(({ number }) => number === wanted) ?? edit.latest;
  function show(number) {
    history.replaceState(null, "", links.edit(edit.id, number));
    setWanted(Number(number));
  }
  const detail = dotted(
    KINDS[edit.kind], clock(version.duration), count(version.shot_count, "shot"), `${version.width}×${version.height}`,
    `made ${when(version.created_at)}${version.created_by ? ` by ${version.created_by}` : ""}`,
  );
  const pending = jobs.filter(({ state }) => state !== "succeeded");
  const showLatest = () => reload().then(() => show(0));
  return html`
    <div>
      <${PageHead} title=${edit.name} crumbs=${CRUMBS} detail=${detail}>
        ${page.can.edit && html`
          <${RenameAndDelete} noun="edit" name=${edit.name} path=${PATH} loses="all its versions, comments, labels and EDLs, but not its footage"
            parent=${links.project(page.project.id)} onRenamed=${reload} />`}
        ${versions.length > 1 && html`
          <${Select} class="fit" aria-label="Version" value=${version.number} onChange=${show}
            options=${versions.map(({ number }) => [number, `Version ${number}`])} />`}
        ${page.can.edit && edit.kind !== "imported" && html`
          <${Button} icon="plus" onClick=${() => askNewVersion(edit, version, showLatest)}>New version<//>`}
        <a class="button primary" href=${links.review(edit.id, version.id !== edit.latest.id && version.number)}><${Icon} name="cut" />Review</a>
        ${version.downloads.mp4 && html`
          <a class="button" download href=${downloadLink(version, "mp4")}><${Icon} name="download" />Download video</a>`}
      <//>
      <div class="stack loose">
        ${pending.length > 0 && html`<${JobList} jobs=${pending} onChange=${reload} />`}
        <${Notices} jobs=${jobs.filter((job) => job.version === 1 || job.version === version.number)} />
        <${Screening} key=${version.id} version=${version}>
          <${Unrendered} version=${version} busy=${jobs.some((job) => job.kind === "render" && isUnfinished(job))} reload=${reload} />
        <//>
        <div class="columns">
          ${version.overview_url && html`
            <${Section} title="Overview">
              <a href=${local(version.overview_url)} target="_blank" title="Open at full size">
                <img class="overview" src=${local(version.overview_url)} alt="The whole edit along one time axis" />
              </a>
            <//>`}
          <${Downloads} version=${version} />
        </div>
      </div>
    </div>`;
}

function Edit() {
  const state = useLoaded(load, [], refreshSeconds);
  return html`
    <div class="stack">
      <${Loaded} from=${state}>${(data) => html`<${Version} data=${data} reload=${state.reload} />`}<//>
    </div>`;
}

mount(Edit);

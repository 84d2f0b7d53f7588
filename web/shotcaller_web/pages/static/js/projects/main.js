// A team's projects.
import { all, get, post } from "../lib/api.js";
import { count, dotted, when } from "../lib/format.js";
import { useLoaded, useSeen } from "../lib/hooks.js";
import { links, mount, page } from "../lib/page.js";
import { html, useState } from "../lib/preact.js";
import { Button } from "../ui/buttons.js";
import { askName } from "../ui/dialogs.js";
import { Empty, Loaded } from "../ui/feedback.js";
import { Still } from "../ui/filmstrip.js";
import { PageHead } from "../ui/layout.js";

const SEARCH_FROM = 7;

function create() {
  askName({
    title: "New project",
    submit: "Create project",
    placeholder: "Episode 12",
    async action({ name }) {
      location.assign(links.project((await post("projects/", { team: page.team.id, name })).id));
    },
  });
}

async function coverOf(project) {
  const { results } = await get(`footage/?project=${project.id}&state=ready&limit=12`);
  return results.find((footage) => footage.filmstrip_url && footage.width);
}

function ProjectTile({ project }) {
  const [ref, seen] = useSeen();
  const cover = useLoaded(async () => (seen && project.footage_count ? coverOf(project) : null), [seen]);
  const contents = [count(project.footage_count, "file"), count(project.edit_count, "edit")];
  return html`
    <a class="tile" ref=${ref} href=${links.project(project.id)}>
      <div class="picture"><${Still} footage=${cover.data} /></div>
      <div class="tile-text">
        <h3 class="clip" title=${project.name}>${project.name}</h3>
        <p class="faint small">${dotted(...contents, `made ${when(project.created_at)}`)}</p>
      </div>
    </a>`;
}

const NewProject = () => page.can.edit && html`<${Button} look="primary" icon="plus" onClick=${create}>New project<//>`;

function Grid({ projects, search }) {
  const found = projects.filter(({ name }) => name.toLowerCase().includes(search.trim().toLowerCase()));
  if (found.length) {
    return html`<div class="tiles">${found.map((project) => html`<${ProjectTile} key=${project.id} project=${project} />`)}</div>`;
  }
  if (projects.length) return html`<${Empty} icon="film" title="No project has that name">Try a shorter part of it.<//>`;
  return html`
    <${Empty} whole icon="film" title="No projects yet" action=${html`<${NewProject} />`}>
      ${page.can.edit
        ? "A project holds the footage of one shoot and the edits made from it. Bring a 360° clip, or the cameras and microphones of a conversation."
        : "Projects appear here once an editor of your team makes one."}
    <//>`;
}

function Projects() {
  const projects = useLoaded(() => all(`projects/?team=${page.team.id}`));
  const [search, setSearch] = useState("");
  return html`
    <${PageHead} title="Projects">
      ${projects.data?.length >= SEARCH_FROM && html`
        <div><input type="search" aria-label="Find a project" placeholder="Find a project"
          onInput=${(event) => setSearch(event.target.value)} /></div>`}
      ${projects.data?.length > 0 && html`<${NewProject} />`}
    <//>
    <${Loaded} from=${projects}>${(rows) => html`<${Grid} projects=${rows} search=${search} />`}<//>`;
}

function Annotator() {
  const campaigns = useLoaded(() => get(`teams/${page.team.id}/campaigns/`)).data ?? [];
  const open = campaigns.map(({ name, annotator_url }) => html`<a class="button primary" href=${annotator_url}>Work on ${name}</a>`);
  return html`
    <${Empty} whole icon="people" title="You are an annotator in ${page.team.name}" action=${open}>
      Annotators do not see the team’s projects or footage. Its open campaigns appear here.
    <//>`;
}

mount(page.can.view ? Projects : Annotator);

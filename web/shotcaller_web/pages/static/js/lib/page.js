// What the view passed to this page, and where the page is drawn.
import { h, render } from "./preact.js";

/** `user`, `team`, `can` ({view, edit, manage}) and whatever else the view gave to `page()`. */
export const page = JSON.parse(document.getElementById("page-data").textContent);

export const mount = (component) => render(h(component), document.getElementById("app"));

export const links = {
  projects: (team = page.team.id) => `/teams/${team}/`,
  project: (id) => `/projects/${id}/`,
  annotation: (project) => `/projects/${project}/annotation/`,
  models: (id) => `/projects/${id}/models/`,
  review: (id, version) => `/edits/${id}/review/${version ? `?version=${version}` : ""}`,
  edit: (id, version) => `/edits/${id}/${version ? `?version=${version}` : ""}`,
};

// What the owner's pages call things, and where they are.
import { links, page } from "../../lib/page.js";

export const TASKS = {
  salient: { text: "Salient object", icon: "sphere", hint: "People follow what matters in 360° footage." },
  attention: { text: "Attention in a meeting", icon: "cameras", hint: "People choose a camera or a target as it plays." },
  preference: { text: "Which is better?", icon: "people", hint: "People compare two edits, blind." },
};
export const STATES = {
  accepted: ["Accepted", "good"],
  checking: ["To be checked", "info"],
  disputed: ["Disputed", "bad"],
  open: ["Open", ""],
};
export const DOMAINS = ["skateboarding", "parkour", "BMX", "dance", "basketball"];

export const campaignLink = (id) => `/campaigns/${id}/`;
export const pieceLink = (id) => `/pieces/${id}/`;
export const share = (value) => (value === null ? "–" : `${Math.round(100 * value)}%`);

export const crumbs = [
  ["Projects", links.projects()],
  [page.project.name, links.project(page.project.id)],
  ["Annotation", links.annotation(page.project.id)],
];

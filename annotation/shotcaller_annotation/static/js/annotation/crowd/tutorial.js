// How the work is done, in three pictures. It comes before the first piece, and from Help.
import { page } from "../../lib/page.js";
import { html } from "../../lib/preact.js";

const figure = (x, y = 46) => html`
  <g class="person" transform="translate(${x} ${y})"><circle cy="-14" r="4" /><path d="M0 -10v13m0 0l-6 11m6 -11l6 11M-8 -5h16" /></g>`;
const cursor = (x, y) => html`<path class="cursor" transform="translate(${x} ${y})" d="M0 0v15l4 -4l3 7l3 -1l-3 -7h5z" />`;
const screen = (x, y, chosen, width = 54) => html`
  <rect class=${chosen ? "chosen" : ""} x=${x} y=${y} width=${width} height=${width * 0.7} rx="3" />`;

const PICTURES = {
  click: html`
    ${figure(40)}<rect x="29" y="25" width="22" height="38" />
    <g class="moving">${figure(115)}<rect class="chosen" x="104" y="25" width="22" height="38" /></g>${cursor(118, 50)}`,
  follow: html`<g class="moving">${figure(100)}<rect class="chosen" x="68" y="20" width="64" height="48" rx="6" />${cursor(101, 44)}</g>`,
  redo: html`
    <path class="done" d="M20 58h70m40 0h50" /><path class="redone" d="M94 58h32" />
    <path d="M140 42c-8 -22 -38 -22 -46 0m0 0l-2 -10m2 10l9 -5" />`,
  compare: html`${figure(70)}${figure(140)}<path class="chosen" d="M62 44h16m-8 -8v16" /><path class="other" d="M132 44h16m-8 -8v16" />`,
  cameras: html`${[0, 1, 2].map((n) => html`${screen(13 + 60 * n, 26, n === 1)}${figure(40 + 60 * n, 48)}`)}`,
  keys: html`${[0, 1, 2].map((n) => html`${screen(40 + 42 * n, 32, n === 2, 36)}<text x=${58 + 42 * n} y="50">${n + 1}</text>`)}`,
  pair: html`${screen(18, 18, false, 78)}${screen(104, 18, false, 78)}${figure(57)}${figure(128)}`,
  choose: html`${screen(18, 18, false, 78)}${screen(104, 18, true, 78)}<path class="chosen" d="M130 46l9 9l17 -19" />`,
};
const REDO = ["redo", "Go back and redo", "Slow the video if you like. After a slip, go back and mark again: only that stretch changes. Press N where there is nothing to look at."];
const STEPS = {
  salient: [
    ["click", "Click the subject", "You see all round the camera at once. Click the box of what a viewer should watch, and click again only when that changes."],
    ["follow", "Or follow it yourself", "If it has no box, click on it and keep the pointer on it. The left and right edges join, so carry on into the darker margin."],
    REDO,
  ],
  attention: [
    ["cameras", "Watch and listen", "All the cameras of a meeting play side by side. Turn your sound on."],
    ["keys", "Choose by key", "Press a number to choose, and the video starts. Press another whenever your choice changes."],
    REDO,
  ],
  preference: [
    ["pair", "Watch both edits", "They show the same moments, in an order that is random each time. Turn your sound on."],
    ["choose", "Say which is better", "Choose the one that you would rather watch. There is no right answer."],
  ],
};
const CHECK = ["compare", "Verify other people’s work", "Each piece comes marked. Watch it, and approve it if it is right. If not, use another person’s answer, or mark the wrong stretch again."];
const KEYS = [["Space", "play or pause"], ["← →", "step a frame"], ["↓ ↑", "slower or faster"], ["B", "back 2 s"], ["Z", "undo"], ["↵", "send"]];

export function Tutorial() {
  const { task, instructions, domain } = page.campaign;
  const steps = page.isChecker ? [CHECK, ...STEPS[task].slice(task === "salient" ? 0 : 1, 2)] : STEPS[task];
  const keys = task === "salient" ? [...KEYS, ["Shift-click", "mark one frame"]] : KEYS;
  return html`
    ${(instructions || domain) && html`<p class="notice info instructions">${instructions || `The footage is of ${domain}.`}</p>`}
    <ol class="lessons">
      ${steps.map(([picture, title, text]) => html`
        <li class="stack tight"><svg viewBox="0 0 200 88" aria-hidden="true">${PICTURES[picture]}</svg><h3>${title}</h3><p class="muted">${text}</p></li>`)}
    </ol>
    ${task !== "preference" && html`<p class="legend faint small">${keys.map(([key, does]) => html`<span><kbd>${key}</kbd> ${does}</span>`)}</p>`}`;
}

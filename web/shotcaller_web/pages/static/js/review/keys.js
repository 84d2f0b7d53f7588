// The keyboard, and its list.
import { html } from "../lib/preact.js";
import { Dialog, open } from "../ui/dialogs.js";
import * as act from "./actions.js";
import { session, transport } from "./session.js";
import { viewport } from "./viewport.js";

let holdingK = false;
const shuttle = (direction) => (holdingK ? act.step(direction) : act.shuttle(direction));
const step = (direction, { shiftKey }) => act.step(direction * (shiftKey ? Math.round(session.programme.rate) : 1));
const always = () => true;
const correcting = () => session.canCorrect;
const cutting = () => session.canCorrect && session.programme.cast;

/** The keys as they are listed, what they do, when, and the act of each `KeyboardEvent.key`. */
const KEYS = [
  ["Space", "Play or pause", always, { " ": act.toggle }],
  ["J K L", "Backwards, stop, forwards. Press again for faster", always, {
    j: () => shuttle(-1), k: () => ((holdingK = true), transport.pause()), l: () => shuttle(1),
  }],
  ["← →", "A frame, or with Shift a second", always, { arrowleft: (e) => step(-1, e), arrowright: (e) => step(1, e) }],
  ["↑ ↓", "The previous or the next cut", always, { arrowup: () => act.toCut(-1), arrowdown: () => act.toCut(1) }],
  ["Home End", "The start or the end", always, { home: () => transport.seek(0), end: () => transport.seek(session.length - 1) }],
  ["+ − Z", "Zoom the timeline in, out, or to fit", always, {
    "+": () => viewport.zoom(0.5), "=": () => viewport.zoom(0.5), "-": () => viewport.zoom(2), z: () => viewport.zoom(Infinity),
  }],
  ["N", "Play the next doubtful moment", always, { n: act.nextDoubt }],
  ["F", "Take its suggested fix", correcting, { f: () => act.fixDoubt() }],
  ["1 … 9", "Take a camera for this shot; from here, with Shift or while playing", cutting, {}],
  ["C", "Add a cut here, or remove the one that is here", () => correcting() && session.programme.isSphere, { c: act.toggleCut }],
  ["I O", "Mark the first and the last frame of a range", always, { i: () => act.mark("first"), o: () => act.mark("last") }],
  ["Esc", "Clear the marks", always, { escape: act.clearMarks }],
  ["T", "Trim the programme to the marks", correcting, { t: act.trim }],
  ["Delete", "Remove the range, or this shot", correcting, { delete: act.removeRange, backspace: act.removeRange }],
  ["P", "Lock the range, or this shot", cutting, { p: act.lockRange }],
  ["U", "Unpin the range, or this shot", correcting, { u: act.releaseRange }],
  ["Ctrl+Z", "Undo; with Shift, redo", correcting, {}],
  ["M", "Comment on this frame", always, { m: act.comment }],
  ["B", "Switch to the compared version and back", always, { b: () => session.swap() }],
  ["?", "This list", always, { "?": showKeys }],
];
const REPEATING = /^(arrow.*|[-+=])$/;

export function showKeys() {
  open((close) => html`
    <${Dialog} title="Keys" onClose=${close}>
      <dl class="dialog-body keys">
        ${KEYS.filter(([, , applies]) => applies()).map(([keys, text]) => html`
          <dt>${keys.split(" ").map((key) => (key === "…" ? key : html`<kbd>${key}</kbd>`))}</dt><dd>${text}</dd>`)}
      </dl>
    <//>`);
}

function actionOf(event, key) {
  if (event.ctrlKey || event.metaKey) {
    if (!correcting() || !"zy".includes(key)) return undefined;
    return () => (key === "y" || event.shiftKey ? session.redo() : session.undo());
  }
  // By its place, since Shift and some layouts make a digit's key give another character.
  const digit = /^(?:Digit|Numpad)([1-9])$/.exec(event.code)?.[1];
  const named = KEYS.find(([, , applies, acts]) => key in acts && applies())?.[3][key];
  return named ?? (digit && cutting() ? () => act.take(session.programme.cameras[digit - 1], event.shiftKey) : undefined);
}

addEventListener("keydown", (event) => {
  const [key, { target }] = [event.key?.toLowerCase(), event];
  if (key === "escape" && target.matches("input")) target.blur();
  const isTaken = target.closest("input, select, textarea, dialog, .menu") || (key === " " && target.matches("button, a"));
  const action = session.programme && key && !isTaken && !event.altKey && actionOf(event, key);
  if (!action) return;
  event.preventDefault();
  if (!event.repeat || REPEATING.test(key) || (holdingK && "jl".includes(key))) action(event);
});
for (const type of ["keyup", "blur"]) addEventListener(type, ({ key = "k" }) => (holdingK &&= key.toLowerCase() !== "k"));

// A control that was used with the mouse must not keep the keys, or Space would press it again.
addEventListener("click", ({ target, detail }) => detail && target.closest(".room :is(button, [type=range])")?.blur());
addEventListener("change", ({ target }) => target.matches(".room select:hover") && target.blur());

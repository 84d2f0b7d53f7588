// What a reviewer can do, for the buttons and the keys alike. The server decides what follows.
import { rounded, wrap } from "../player/sphere.js";
import { session, transport } from "./session.js";

const SHORTEST_LIVE_TAKE_SECONDS = 2;
const pin = (added, draft) => session.canCorrect && session.correct({ pins: [added] }, draft);

export const toggle = () => (transport.speed ? transport.pause() : transport.play());

/** Each press in the same direction doubles the speed. */
export function shuttle(direction) {
  transport.play(Math.sign(transport.speed) === direction ? direction * Math.min(2 * Math.abs(transport.speed), 8) : direction);
}

export function step(frames) {
  transport.pause();
  transport.seek(transport.frame + frames);
}

export function toCut(direction) {
  const { programme } = session;
  const index = direction > 0 ? programme.indexAt(transport.frame) + 1 : programme.indexAt(transport.frame - 1);
  transport.seek(programme.shots[Math.max(index, 0)]?.start ?? programme.shots.at(-1).end - 1);
}

/** A mark on the wrong side of the other one replaces both. */
export function mark(which) {
  const marks = { ...session.marks, [which]: transport.frame };
  session.set({ marks: marks.first > marks.last ? { [which]: transport.frame } : marks });
}

export const clearMarks = () => session.set({ marks: {} });

/** `changeOf(range)` for the marked range, or else for the shot at the playhead. */
function onRange(changeOf) {
  const { start, end } = session.range ?? session.programme.shotAt(transport.frame) ?? {};
  if (!session.canCorrect || start === undefined) return;
  clearMarks();
  return session.correct(changeOf({ start, end }));
}

export const removeRange = () => onRange((range) => ({ pins: [{ kind: "remove", ...range }] }));
export const lockRange = () => session.programme.cast && onRange((range) => ({ pins: [{ kind: "lock", ...range }] }));
export const releaseRange = () => onRange((range) => ({ unpin: [range] }));

/** The marks become the programme's in and out points. */
export function trim() {
  const { first, last } = session.marks;
  const points = [["in", first], ["out", last + 1]].filter(([, frame]) => frame < session.length);
  if (points.length) onRange(() => ({ pins: points.map(([kind, frame]) => ({ kind, frame })) }));
}

/** For the marked range; or from the playhead, while playing or if asked; or for the whole shot. */
export function take(camera, fromHere) {
  const [{ programme }, { frame, speed }] = [session, transport];
  const shot = programme.shotAt(frame);
  if (!camera || !(session.range ?? shot)) return;
  const least = Math.min(frame + Math.round(SHORTEST_LIVE_TAKE_SECONDS * programme.rate), session.length);
  const { start, end } = session.range ?? (speed || fromHere ? { start: frame, end: Math.max(shot.end, speed ? least : 0) } : shot);
  // What is on air stays until then, or the director could bring the cut forward.
  const held = !session.range && shot.start < start ? [{ kind: "lock", start: shot.start, end: start }] : [];
  clearMarks();
  return session.correct({ pins: [{ kind: "camera", camera, start, end }, ...held] }, { camera, start, end });
}

export const follow = (frame, { yaw, pitch }) => pin({ kind: "follow", frame, yaw: rounded(yaw), pitch: rounded(pitch) });

/** `draft` is {view, start}, as the transport is showing it. */
export function pinView(draft) {
  const { yaw, pitch, fov } = draft.view;
  return pin({ kind: "view", frame: draft.start, yaw: rounded(wrap(yaw)), pitch: rounded(pitch), fov: rounded(fov) }, draft);
}

export function isOnCut() {
  const { programme } = session;
  return programme.shotAt(transport.frame)?.start === transport.frame && Boolean(programme.shotAt(transport.frame - 1));
}

export const toggleCut = () => session.programme.isSphere && pin({ kind: isOnCut() ? "join" : "cut", frame: transport.frame });
export const moveCut = (frame, to) => pin({ kind: "move", frame, to });

export function showDoubt(doubt) {
  transport.pause();
  transport.seek(doubt.start);
  session.set({ seen: new Set([...session.seen, doubt.start]), tab: "Check" });
}

/** Play the least sure moment that has not been looked at. */
export function nextDoubt() {
  const doubt = session.programme.doubts.find(({ start }) => !session.seen.has(start));
  if (!doubt) return;
  showDoubt(doubt);
  transport.play(1, doubt.end);
}

export const doubtHere = () => session.programme.doubts.find(({ start, end }) => start <= transport.frame && transport.frame < end);
export const fixDoubt = (doubt = doubtHere()) => doubt?.fix && pin(doubt.fix);

export function comment() {
  transport.pause();
  session.set({ tab: "Comments" });
  // Just after Preact has drawn the tab. Any later, and the first letters would act as keys.
  queueMicrotask(() => document.getElementById("new-comment")?.focus());
}

// Drawing the timeline. Its cost follows the width of the screen, not the length of the edit.
import { clock } from "../lib/format.js";
import { token } from "../lib/tokens.js";
import { fitCanvas } from "../player/monitor.js";
import { wrap } from "../player/sphere.js";
import { session } from "./session.js";
import { viewport } from "./viewport.js";

export const GUTTER = 92;
export const ROWS = { ruler: [0, 22], doubts: [22, 5], shots: [29, 34], pins: [65, 14] };
const BELOW_ROWS = 82;
const COMPARED_HEIGHT = 22;
const TICK_SECONDS = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 14400];

const series = (index) => token(`series-${index % 10}`);
/** By the engine's kinds: a mover, a person, gear, an animal, a vehicle. */
export const kindColour = (kind) => (kind ? series([0, 0, 2, 3, 4][kind]) : token("faint"));

class Sheet {
  constructor(canvas, start, span) {
    fitCanvas(canvas);
    this.pen = canvas.getContext("2d");
    Object.assign(this, { start, span, width: canvas.clientWidth - GUTTER, height: canvas.clientHeight });
    this.pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, GUTTER * devicePixelRatio, 0);
    Object.assign(this.pen, { font: `500 11px ${token("sans")}`, textBaseline: "middle", globalAlpha: 1 });
    this.pen.clearRect(-GUTTER, 0, canvas.clientWidth, this.height);
    this.labels = [];
  }

  x(frame) {
    return ((frame - this.start) / this.span) * this.width;
  }

  frameAt(x) {
    return this.start + (x / this.width) * this.span;
  }

  ink(colour, alpha = 1) {
    return Object.assign(this.pen, { fillStyle: colour, strokeStyle: colour, globalAlpha: alpha });
  }

  /** Gives its left edge and width on the screen. */
  bar({ start, end }, [top, height], colour, alpha, gap = 0) {
    const [left, right] = [Math.max(this.x(start), -2), Math.min(this.x(end), this.width + 2)];
    const width = right - left > 4 ? right - left - gap : Math.max(right - left, gap ? 0 : 1.5);
    if (right >= left) this.ink(colour, alpha).fillRect(left, top, width, height);
    return [Math.max(left, 0), right - Math.max(left, 0)];
  }

  /** As many letters as fit. */
  text(words, x, y, room, colour) {
    const letters = Math.floor(room / 6.2);
    if (letters >= Math.min(words.length, 5)) this.ink(colour).fillText(words.length > letters ? `${words.slice(0, letters - 1)}…` : words, x, y);
  }

  finish() {
    this.pen.clearRect(-GUTTER, 0, GUTTER, this.height);
    for (const [words, [top, height], colour = token("faint")] of this.labels) this.text(words, 10 - GUTTER, top + height / 2, GUTTER - 14, colour);
  }
}

export function paintTimeline(canvas) {
  const sheet = new Sheet(canvas, viewport.start, viewport.span);
  const { programme, evidence, compared, activity } = session;
  ruler(sheet, programme);
  for (const doubt of programme.doubts) sheet.bar(doubt, ROWS.doubts, token("bad"), 1 - 1.4 * doubt.confidence);
  shots(sheet, programme, ROWS.shots);
  pins(sheet, programme);
  sheet.labels.push(["Shots", ROWS.shots], ["Pins", ROWS.pins]);
  let top = BELOW_ROWS;
  if (compared) {
    shots(sheet, compared.programme, [top, COMPARED_HEIGHT - 4]);
    for (const range of compared.differences) sheet.bar(range, [top + COMPARED_HEIGHT - 4, 3], token("text"), 1);
    sheet.labels.push([`Version ${compared.programme.number}`, [top, COMPARED_HEIGHT - 4]]);
    top += COMPARED_HEIGHT + 2;
  }
  if (programme.isSphere) sphere(sheet, programme, evidence?.boxes, [top, sheet.height - top]);
  else if (evidence) people(sheet, programme, evidence.lanes, top);
  let kept = 0;
  for (const { start, end } of [...programme.shots, { start: session.length }]) {
    if (start > kept) sheet.bar({ start: kept, end: start }, [top, sheet.height], token("page"), 0.7);
    kept = end;
  }
  for (const { frame, resolved } of activity.comments) {
    sheet.ink(token(resolved ? "faint" : "info")).fill(new Path2D(`M${sheet.x(frame + 0.5)} 22l-5 -8h10z`));
  }
  if (session.range) {
    sheet.bar(session.range, [0, sheet.height], token("text"), 0.13);
    sheet.bar(session.range, [0, 3], token("text"), 1);
  }
  sheet.finish();
}

/** The whole recording, with the part that the timeline shows. */
export function paintScroller(canvas) {
  const sheet = new Sheet(canvas, 0, session.length);
  sheet.bar({ start: 0, end: session.length }, [3, sheet.height - 6], token("raised"), 1);
  const reach = Math.max(viewport.span, (8 * session.length) / sheet.width);
  sheet.bar({ start: viewport.start, end: viewport.start + reach }, [3, sheet.height - 6], token("line-strong"), 1);
}

function ruler(sheet, programme) {
  const least = (sheet.span * 100) / sheet.width;
  const frames = [1, 2, 5, 10].find((count) => count >= least);
  const seconds = TICK_SECONDS.find((count) => count * programme.rate >= least) ?? TICK_SECONDS.at(-1);
  const every = frames ?? seconds * programme.rate;
  for (let tick = Math.floor(sheet.start / every); tick * every < sheet.start + sheet.span; tick++) {
    const x = Math.round(sheet.x(tick * every));
    sheet.ink(token("line-strong")).fillRect(x, 6, 1, 16);
    sheet.text(frames ? programme.timecode(tick * frames) : clock(tick * seconds), x + 5, 12, 90, token("faint"));
  }
}

function shots(sheet, programme, row) {
  const colours = new Map(programme.cameras.map((camera) => [camera, series(programme.colourIndex(camera))]));
  for (let index = Math.max(programme.indexAt(sheet.start), 0); programme.shots[index]?.start < sheet.start + sheet.span; index++) {
    const shot = programme.shots[index];
    const camera = programme.cameraOf(shot);
    const [left, width] = sheet.bar(shot, row, colours.get(camera) ?? token("line-strong"), camera ? 0.9 : 1, 1.5);
    const [colour, lines] = [token(camera ? "on-accent" : "text"), [camera, shot.reason].filter(Boolean).slice(0, row[1] > 30 ? 2 : 1)];
    if (width > 24) lines.forEach((words, line) => sheet.text(words, left + 5, row[0] + row[1] / 2 + 14 * line - 7 * (lines.length - 1), width - 8, colour));
  }
}

function pins(sheet, programme) {
  const [top, height] = ROWS.pins;
  for (const pin of programme.pins) {
    if (pin.frame === undefined) {
      const [left, width] = sheet.bar(pin, ROWS.pins, token(pin.kind === "remove" ? "bad" : "accent"), 0.3);
      sheet.text(pin.camera ?? "Removed", left + 5, top + height / 2 + 0.5, width - 8, token("text"));
    } else {
      sheet.ink(token("accent")).fill(new Path2D(`M${sheet.x(pin.frame + 0.5)} ${top + 1}l6 6l-6 6l-6 -6z`));
    }
  }
}

/** The waveform is coloured where its owner speaks, and the line is the room's attention. */
function people(sheet, programme, lanes, top) {
  const unit = (sheet.height - top) / lanes.reduce((sum, lane) => sum + (lane.isPerson ? 2 : 1), 0);
  const width = sheet.span / sheet.width / programme.rate;
  lanes.forEach((lane, index) => {
    const [height, colour] = [unit * (lane.isPerson ? 2 : 1) - 2, lane.isPerson ? series(index) : token("muted")];
    const [quiet, spoken, attention] = [new Path2D(), new Path2D(), new Path2D()];
    for (let x = 0; x < sheet.width; x++) {
      const seconds = sheet.frameAt(x) / programme.rate;
      const reach = Math.max(lane.level.at(seconds, width) * (height - 4), 1);
      if (lane.isPerson) (lane.speech.at(seconds, width) > 0.3 ? spoken : quiet).rect(x, top + (height - reach) / 2, 1, reach);
      if (x % 3 === 0) attention.lineTo(x, top + height - 1 - lane.attention.at(seconds, 3 * width) * (height - 2));
    }
    sheet.ink(token("well")).fillRect(0, top, sheet.width, height);
    sheet.ink(token("line-strong")).fill(quiet);
    sheet.ink(colour).fill(spoken);
    sheet.ink(token("text"), 0.55).stroke(attention);
    sheet.labels.push([lane.name, [top, height], colour]);
    top += height + 2;
  });
}

/** Yaw runs down the lane. The band is what the picture takes in, and the thin lines are subjects. */
function sphere(sheet, programme, boxes, [top, height]) {
  const y = (yaw) => top + ((yaw + 180) / 360) * height;
  const join = (path, [x0, yaw0], [x1, yaw1]) => Math.abs(yaw1 - yaw0) < 90 && (path.moveTo(x0, y(yaw0)), path.lineTo(x1, y(yaw1)));
  const [band, centre] = [new Path2D(), new Path2D()];
  for (let x = 0, last = {}; x < sheet.width; x++) {
    const frame = Math.floor(sheet.frameAt(x));
    const shot = programme.shotAt(frame);
    const view = shot && programme.panesOf(shot, frame)[0].view;
    for (const turn of view ? [-360, 0, 360] : []) {
      const [from, to] = [-1, 1].map((side) => Math.min(Math.max(wrap(view.yaw) + turn + (side * view.fov) / 2, -180), 180));
      if (to > from) band.rect(x, y(from), 1, y(to) - y(from));
    }
    if (view && last.shot === shot && last.view) join(centre, [x - 1, wrap(last.view.yaw)], [x, wrap(view.yaw)]);
    last = { shot, view };
  }
  sheet.ink(token("well")).fillRect(0, top, sheet.width, height);
  sheet.ink(token("accent"), 0.16).fill(band);
  const traces = [0, 1, 2, 3, 4].map(() => new Path2D());
  const margin = session.length / 1000;
  for (let row = boxes?.rowsUpTo(sheet.start - margin); boxes?.frame[row] < sheet.start + sheet.span; row++) {
    join(traces[boxes.kind[row]], ...[row, boxes.next[row]].map((at) => [sheet.x(boxes.frame[at]), boxes.yaw[at]]));
  }
  traces.forEach((path, kind) => sheet.ink(kindColour(kind), kind ? 0.85 : 0.4).stroke(path));
  Object.assign(sheet.ink(token("accent")), { lineWidth: 2 }).stroke(centre);
  sheet.pen.lineWidth = 1;
  for (const { frame, yaw } of programme.pins.filter((pin) => "yaw" in pin)) {
    sheet.ink(token("text")).fill(new Path2D(`M${sheet.x(frame + 0.5)} ${y(wrap(yaw)) - 5}l5 5l-5 5l-5 -5z`));
  }
  const middle = top + height / 2;
  sheet.labels.push(["−180°", [top, 14]], ["View", [middle - 15, 14], token("accent")], ["Subjects", [middle + 1, 14], kindColour(1)], ["180°", [top + height - 14, 14]]);
}

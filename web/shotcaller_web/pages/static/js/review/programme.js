// One version of an edit, as the page asks about it. Frames are those of the recording.
import { framesPerSecond } from "../lib/format.js";
import { wrap } from "../player/sphere.js";

/** How many of `count` sorted values, given by `valueAt`, are at most `wanted`. */
export function countUpTo(count, valueAt, wanted) {
  let [low, high] = [0, count];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (valueAt(middle) <= wanted) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Linear between keyframes, with yaw and roll the short way round. The first and last hold. */
function between(keys, frame) {
  if (!keys?.length) return undefined;
  const next = countUpTo(keys.length, (index) => keys[index].frame, frame);
  const [before, after] = [keys[Math.max(next - 1, 0)], keys[next]];
  if (!after || after === before || before.frame === frame) return before;
  const share = (frame - before.frame) / (after.frame - before.frame);
  const step = (name) => (name === "yaw" || name === "roll" ? wrap : Number)(after[name] - before[name]);
  return Object.fromEntries(Object.keys(before).map((name) => [name, before[name] + share * step(name)]));
}

const paneAt = ({ source, view, crop, area }, frame) => ({ source, area, view: between(view, frame), crop: between(crop, frame) });

export class Programme {
  constructor({ plan, ...room }) {
    Object.assign(this, plan, room);
    this.rate = framesPerSecond(plan.rate);
    this.aspect = plan.size[0] / plan.size[1];
    this.tracks = (plan.sound ?? room.mix).tracks;
    this.masterDb = (plan.sound ?? room.mix).gain_db;
    this.cameras = Object.keys(room.angles);
    this.byId = new Map(plan.sources.map((source) => [source.id, this.#placed(source)]));
    this.frameCount = plan.shots.reduce((sum, shot) => sum + shot.end - shot.start, 0);
    this.isSphere = !plan.cast && plan.shots.some((shot) => shot.view);
    const pictures = [...this.byId.values()].filter((source) => source.rate);
    this.length = Math.max(plan.shots.at(-1).end, ...pictures.map((source) => source.end));
  }

  /** With its proxy, and the frames that it covers. */
  #placed(source) {
    const [proxy, speed] = [this.proxies[source.id], 1 + source.drift_ppm / 1e6];
    const frameAt = (seconds) => (source.offset + seconds / speed) * this.rate;
    const secondsAt = (frame) => (frame / this.rate - source.offset) * speed;
    const [start, end] = (source.span ?? [0, proxy.duration]).map((seconds) => Math.round(frameAt(seconds)));
    return { ...source, ...proxy, speed, start, end, frameAt, secondsAt };
  }

  /** Of the last shot that starts at or before a frame, or -1. */
  indexAt(frame) {
    return countUpTo(this.shots.length, (index) => this.shots[index].start, frame) - 1;
  }

  /** Undefined where the frame is left out. */
  shotAt(frame) {
    const shot = this.shots[this.indexAt(frame)];
    return shot && frame < shot.end ? shot : undefined;
  }

  cameraOf(shot) {
    return this.cast ? (shot.camera ?? this.byId.get(shot.source).camera) : undefined;
  }

  /** A camera has the colour of the one person it shows, and otherwise one of its own. */
  colourIndex(camera) {
    const [people, cameras] = [this.cast.people.map(({ name }) => name), this.cast.cameras];
    const alone = ({ shows, wide }) => (shows.length === 1 && !wide ? people.indexOf(shows[0]) : -1);
    const found = cameras.find(({ name }) => name === camera);
    if (!found) return 9;
    return alone(found) >= 0 ? alone(found) : people.length + cameras.filter((c) => alone(c) < 0).indexOf(found);
  }

  runs(id, frame) {
    const { start, end } = this.byId.get(id);
    return start <= frame && frame < end;
  }

  panesOf(shot, frame) {
    return [shot, ...(shot.panes ?? [])].map((pane) => paneAt(pane, frame));
  }

  anglePanes(camera, frame) {
    return (this.angles[camera] ?? []).filter(({ source }) => this.runs(source, frame)).map((pane) => paneAt(pane, frame));
  }

  /** The picture that is running at a frame, even where the programme leaves that frame out. */
  pictureAt(frame) {
    return this.shotAt(frame)?.source ?? [...this.byId.values()].find(({ id, rate }) => rate && this.runs(id, frame))?.id;
  }

  /** True hours, minutes and seconds, and then the frames into that second. */
  timecode(frame) {
    const seconds = Math.floor(frame / this.rate + 1e-9);
    const fields = [seconds / 3600, (seconds / 60) % 60, seconds % 60, frame - Math.ceil(seconds * this.rate - 1e-9)];
    return fields.map((field) => String(Math.floor(field)).padStart(2, "0")).join(":");
  }

  /** The ranges in which this version shows something else than another. */
  differences(other) {
    const edges = [...new Set([...this.shots, ...other.shots].flatMap(({ start, end }) => [start, end]))].sort((a, b) => a - b);
    const look = (programme, frame) => {
      const shot = programme.shotAt(frame);
      return shot ? programme.panesOf(shot, frame) : [];
    };
    const alike = (a, b) => a.source === b.source && ["view", "crop"].every((kind) =>
      Object.keys(a[kind] ?? b[kind] ?? {}).every((name) =>
        name === "frame" || Math.abs(wrap(a[kind]?.[name] - b[kind]?.[name])) < (kind === "view" ? 0.5 : 0.005)));
    const [found, step] = [[], this.isSphere ? Math.ceil(this.rate / 5) : Infinity];
    for (let index = 1; index < edges.length; index++) {
      for (let start = edges[index - 1]; start < edges[index]; start += step) {
        const [mine, theirs, end] = [look(this, start), look(other, start), Math.min(start + step, edges[index])];
        if (mine.length === theirs.length && mine.every((pane, k) => alike(pane, theirs[k]))) continue;
        // A removal, and the change of shot that it brings about, are two differences.
        const kind = `${mine.length > 0} ${theirs.length > 0}`;
        found.push({ start: found.at(-1)?.end === start && found.at(-1).kind === kind ? found.pop().start : start, end, kind });
      }
    }
    return found;
  }
}

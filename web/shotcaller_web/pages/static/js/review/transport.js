// The playhead, and one proxy for each source that is running there. The one on air keeps time.
import { local } from "../lib/api.js";
import { Watched } from "../lib/watching.js";
import { VideoClock } from "../player/clock.js";
import { clamp } from "../player/sphere.js";
import { Mixer } from "./mixer.js";

const READY_AHEAD_SECONDS = 3;
const IN_STEP_SECONDS = 0.015;
const ADRIFT_SECONDS = 0.4;

export class Transport extends Watched {
  /** The playhead, which the pictures reach a moment after a seek. */
  frame = 0;
  /** The frame that the picture on air really shows. */
  shown = 0;
  speed = 0;
  /** A correction that is shown before the server has it: {view} or {camera}, with {start, end}. */
  draft = null;
  decks = new Map();
  #mixer = new Mixer();
  #rolling = false;
  #until = Infinity;
  #due = false;
  #rewound = 0;

  load(programme) {
    this.programme = programme;
    this.frame = Math.min(this.frame, programme.length - 1);
    this.#cue();
  }

  /** Whether the panes on air hold exactly the playhead's pictures. */
  get settled() {
    const sources = [this.programme.pictureAt(this.frame), ...this.panes(this.frame).map(({ source }) => source)];
    const holds = (deck, id) => deck.frame === this.#proxyFrame(id) && (deck.isExact || this.speed > 0);
    return sources.every((id) => !this.decks.has(id) || holds(this.decks.get(id), id));
  }

  /** What is on air at the playhead, with the keyframes' values for the frame that is shown. */
  panes(shown = this.shown) {
    const { programme, frame } = this;
    const draft = this.draft && this.draft.start <= frame && frame < this.draft.end ? this.draft : {};
    if (draft.camera) return programme.anglePanes(draft.camera, frame);
    const shot = programme.shotAt(frame);
    const panes = shot ? programme.panesOf(shot, shown) : [];
    return draft.view && shot ? [{ ...panes[0], view: draft.view }] : panes;
  }

  /** Panes, for a `Monitor`. */
  layers(panes) {
    return panes.map((pane) => ({ ...pane, clock: this.decks.get(pane.source) })).filter(({ clock }) => clock);
  }

  seek(frame) {
    [this.frame, this.#rolling, this.#until] = [clamp(Math.round(frame), 0, this.programme.length - 1), false, Infinity];
    this.#cue();
  }

  /** Backwards, it steps from seek to seek, since no browser plays that way. */
  play(speed = 1, until = Infinity) {
    if (speed > 0) this.#mixer.start();
    if (speed > 0 && this.frame >= this.programme.shots.at(-1).end - 1) this.seek(0);
    [this.speed, this.#until, this.#rewound] = [speed, until, performance.now()];
    this.#rolling &&= speed > 0;
    this.#cue();
  }

  pause() {
    if (!this.speed) return;
    this.speed = 0;
    this.seek(this.#rolling ? this.shown : this.frame);
  }

  show(draft) {
    this.draft = draft;
    this.#soon();
  }

  /** As the renderer does, take the last frame that starts by 0.499 of a frame after the time. */
  #proxyFrame(id) {
    const { secondsAt, rate, duration } = this.programme.byId.get(id);
    const own = rate ?? this.programme.rate;
    return clamp(Math.floor(secondsAt(this.frame) * own + 0.499), 0, Math.max(Math.round(duration * own) - 1, 0));
  }

  /** Open the proxies that are needed now or soon, and bring each to the playhead. */
  #cue(lead, position) {
    const { programme, frame, decks } = this;
    const ahead = frame + READY_AHEAD_SECONDS * programme.rate;
    for (const source of programme.byId.values()) {
      const isUsed = source.rate || programme.tracks.some((track) => track.source === source.id);
      if (!(source.url && isUsed && source.start <= ahead && frame <= source.end)) {
        decks.get(source.id)?.close();
        decks.delete(source.id);
        continue;
      }
      if (!decks.has(source.id)) decks.set(source.id, new VideoClock(local(source.url), source.rate ?? programme.rate, () => this.#soon()));
      const deck = decks.get(source.id);
      if (!this.#rolling || !programme.runs(source.id, frame)) deck.seek(this.#proxyFrame(source.id));
      else if (lead !== undefined) this.#keepUp(deck, source, deck === lead ? null : position);
    }
    this.#soon();
  }

  #keepUp(deck, source, position) {
    const { video } = deck;
    const late = position === null || video.seeking ? 0 : source.secondsAt(position) - video.currentTime;
    if (Math.abs(late) > ADRIFT_SECONDS * this.speed) video.currentTime += late + 0.05 * this.speed;
    // Any change of speed is audible, so a small one lasts until the deck is well in step again.
    const nudged = Math.abs(late) > IN_STEP_SECONDS * (video.playbackRate === this.speed ? 2 : 0.5);
    const speed = this.speed * (nudged ? 1 + Math.sign(late) * (Math.abs(late) > 0.1 ? 0.2 : 0.04) : 1);
    if (!deck.playing && !video.ended) deck.play(speed);
    else if (video.playbackRate !== speed) video.playbackRate = speed;
  }

  #soon() {
    if (!this.#due) requestAnimationFrame(() => this.#tick());
    this.#due = true;
  }

  #tick() {
    this.#due = false;
    if (this.speed > 0) this.#roll();
    if (this.speed < 0) this.#rewind();
    const { source, deck } = this.#onAir();
    const behind = !this.#rolling && !this.settled && typeof deck?.frame === "number";
    this.set({ shown: behind ? Math.round(source.frameAt(deck.frame / deck.rate)) : this.frame });
  }

  #onAir() {
    const id = this.panes()[0]?.source ?? this.programme.pictureAt(this.frame);
    return { source: this.programme.byId.get(id), deck: this.decks.get(id) };
  }

  #roll() {
    const { programme } = this;
    const { source, deck } = this.#onAir();
    this.#rolling ||= this.settled;
    if (!this.#rolling) return;
    let position = null;
    // Until its last seek has been shown, a deck's frame is still that of where it was.
    if (deck && !deck.video.seeking && Math.abs(deck.frame / deck.rate - deck.video.currentTime) < this.speed + 1 / deck.rate) {
      position = source.frameAt(deck.video.currentTime);
      const pictured = deck.rate < 0.99 * programme.rate ? Math.floor(position) : Math.round(source.frameAt(deck.frame / deck.rate));
      this.frame = Math.max(this.frame, deck.video.ended ? Math.max(source.end, this.frame + 1) : pictured);
    }
    const end = Math.min(this.#until, programme.shots.at(-1).end);
    if (this.frame >= end || (!deck && programme.shotAt(this.frame))) {
      this.speed = 0;
      this.seek(Math.min(this.frame, end - 1));
    } else if (!programme.shotAt(this.frame)) {
      [this.frame, this.#rolling] = [programme.shots[programme.indexAt(this.frame) + 1].start, false];
      this.#cue();
    } else {
      this.#mixer.follow(programme, this.decks, this.frame);
      this.#cue(deck, position);
    }
  }

  #rewind() {
    const frames = Math.floor(((performance.now() - this.#rewound) / 1000) * -this.speed * this.programme.rate);
    this.#rewound += (1000 * frames) / (-this.speed * this.programme.rate);
    if (frames >= this.frame) this.speed = 0;
    this.seek(this.frame - frames);
  }
}

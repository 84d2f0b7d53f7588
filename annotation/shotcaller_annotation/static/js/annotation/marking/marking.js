// Marking a clip while it plays. The `hand` is what is being written: the pointer, the number of
// an object or a choice, or "nothing". With no hand, playing only watches.
import { framesPerSecond } from "../../lib/format.js";
import { Watched } from "../../lib/watching.js";
import { VideoClock } from "../../player/clock.js";
import { clamp, rounded, wrap } from "../../player/sphere.js";
import { boxAtFrame } from "./tracks.js";

export const POINTER = "pointer";
export const NOTHING = "nothing";
export const SPEEDS = [0.25, 0.5, 1, 2];

export class Marking extends Watched {
  hand = null;
  playing = false;
  /** Where the pointer is on the sphere, while it is over the picture. */
  pointer = null;
  speed = Number(localStorage.getItem("annotation speed")) || 1;
  /** Counts the times that the marks came to rest after a change. */
  revision = 0;
  hasSeenTheEnd = false;
  hasLostTrack = false;
  #written = null;
  #undone = [];
  #still = Promise.resolve();

  /** `answer` is {marks?, speeds?}. */
  constructor(material, url, answer) {
    super();
    this.material = material;
    this.rate = framesPerSecond(material.rate);
    this.last = material.frames - 1;
    this.marks = [...(answer?.marks ?? Array(material.frames).fill(null))];
    this.speeds = [...(answer?.speeds ?? Array(material.frames).fill(0))];
    this.clock = new VideoClock(url, this.rate, (frame) => this.#shown(frame));
    // A busy browser may never present the last frames.
    this.clock.video.addEventListener("ended", () => this.playing && this.#shown(this.last));
    this.seek(Math.max(this.marks.indexOf(null), 0));
  }

  get frame() {
    return this.clock.frame ?? 0;
  }

  get answer() {
    return { marks: this.marks, speeds: this.speeds };
  }

  get canUndo() {
    return this.#undone.length > 0;
  }

  point(direction) {
    this.pointer = direction;
    if (!this.playing) this.set({});
  }

  /** Mark with `hand` from the frame that is shown, and play on. */
  async take(hand) {
    if (!this.playing) await this.#still;
    if (hand === POINTER && !this.pointer) return;
    if (this.#written === null) this.#remember();
    Object.assign(this, { hand, hasLostTrack: false });
    this.#write(this.frame, this.frame, this.playing ? this.speed : 0);
    if (this.frame < this.last) this.#play();
    else this.pause();
  }

  /** Mark the frame that is shown and no other, and step to the next. */
  async stamp(hand) {
    await this.pause();
    this.#remember();
    this.hand = hand;
    this.#write(this.frame, this.frame, 0);
    this.seek(this.frame + 1);
  }

  async toggle() {
    if (this.playing) return this.pause();
    await this.#still;
    if (this.frame === this.last) await this.seek(0);
    if (this.hand === null || (this.hand === POINTER && !this.pointer)) this.#play();
    else await this.take(this.hand);
  }

  pause() {
    return this.#stop(this.clock.pause());
  }

  /** After a jump, playing watches: nothing is written over until a hand is taken again. */
  seek(frame) {
    Object.assign(this, { hand: null, hasLostTrack: false });
    return this.#stop(this.clock.seek(clamp(Math.round(frame), 0, this.last)));
  }

  setSpeed(speed) {
    this.speed = this.clock.video.playbackRate = speed;
    localStorage.setItem("annotation speed", speed);
    this.set({});
  }

  adopt(marks) {
    this.#remember();
    this.#replace({ marks: [...marks], speeds: marks.map(() => 0) }, this.frame);
  }

  undo() {
    const before = this.#undone.pop();
    if (before) this.#replace(before.answer, before.frame);
  }

  close() {
    this.clock.close();
  }

  #remember() {
    this.#undone.push({ answer: structuredClone(this.answer), frame: this.frame });
  }

  #replace(answer, frame) {
    Object.assign(this, answer).revision++;
    this.seek(frame);
  }

  #play() {
    this.playing = true;
    this.clock.play(this.speed);
    this.set({});
  }

  #stop(arrival) {
    if (this.#written !== null) this.revision++;
    [this.playing, this.#written, this.#still] = [false, null, arrival];
    this.set({});
    return arrival;
  }

  #shown(frame) {
    if (this.playing && this.#written !== null && frame > this.#written) {
      const track = this.material.boxes[this.hand];
      const reach = track && !boxAtFrame(track, frame) ? track.points.at(-1)[0] : frame;
      this.#write(this.#written + 1, Math.min(reach, this.last), this.speed);
      if (reach < frame) {
        this.seek(reach + 1);
        this.hasLostTrack = true;
      }
    }
    if (this.playing && frame >= this.last) {
      this.hasSeenTheEnd = true;
      this.seek(this.last);
    }
    this.set({});
  }

  /** The pointer is taken to have moved evenly through frames that the browser dropped. */
  #write(first, last, speed) {
    const from = this.marks[first - 1];
    for (let frame = first; frame <= last; frame++) {
      this.speeds[frame] = speed;
      this.marks[frame] = this.hand;
      if (this.hand !== POINTER) continue;
      const { yaw, pitch } = this.pointer;
      const left = Array.isArray(from) ? (last - frame) / (last - first + 1) : 0;
      const [across, up] = left ? [wrap(from[0] - yaw), from[1] - pitch] : [0, 0];
      this.marks[frame] = [rounded(wrap(yaw + left * across)), rounded(pitch + left * up)];
    }
    this.#written = last;
  }
}

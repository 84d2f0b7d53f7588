// The packed columns of what the director saw and heard, in forms that are quick to draw.
import { wrap } from "../player/sphere.js";
import { countUpTo } from "./programme.js";

function unpacked(text, Type = Uint8Array) {
  const characters = atob(text);
  const bytes = new Uint8Array(characters.length);
  for (let index = 0; index < bytes.length; index++) bytes[index] = characters.charCodeAt(index);
  return new Type(bytes.buffer);
}

/** Bytes at a rate, with ever coarser copies, so that a pixel costs the same at any zoom. */
class Signal {
  constructor(text, rate, peaks) {
    Object.assign(this, { rate, peaks, levels: [unpacked(text)] });
    for (let fine = this.levels[0]; fine.length > 512; this.levels.push(fine)) {
      const coarse = new Uint8Array(fine.length >> 1);
      for (let index = 0; index < coarse.length; index++) {
        const [one, other] = [fine[2 * index], fine[2 * index + 1]];
        // Pure peaks would fill the lane once a pixel holds many seconds.
        coarse[index] = peaks && this.levels.length < 5 ? Math.max(one, other) : (one + other + (index & 1)) >> 1;
      }
      fine = coarse;
    }
  }

  /** From 0 to 1, over `width` seconds. */
  at(seconds, width) {
    const level = Math.min(Math.max(Math.round(Math.log2(width * this.rate)), 0), this.levels.length - 1);
    return (this.levels[level][Math.floor((seconds + width / 2) * this.rate) >> level] ?? 0) / 255;
  }
}

export const lanesOf = ({ lanes, level_rate, step_rate }) => lanes.map(({ name, level, speech, attention }) => ({
  name,
  isPerson: speech !== "",
  level: new Signal(level, level_rate, true),
  speech: new Signal(speech, step_rate),
  attention: new Signal(attention, step_rate),
}));

export class Boxes {
  constructor({ start, end, frame, track, kind, ...angles }) {
    Object.assign(this, { start, end, frame: unpacked(frame, Int32Array), track: unpacked(track, Int32Array), kind: unpacked(kind) });
    for (const [name, text] of Object.entries(angles)) this[name] = unpacked(text, Float32Array);
    /** For each row, the same object's next, or else itself. */
    this.next = new Int32Array(this.frame.length);
    const later = new Map();
    for (let row = this.frame.length - 1; row >= 0; row--) {
      this.next[row] = later.get(this.track[row]) ?? row;
      later.set(this.track[row], row);
    }
  }

  rowsUpTo(frame) {
    return countUpTo(this.frame.length, (row) => this.frame[row], frame);
  }

  /** Each object between its sightings. Those that are more than `patience` frames old are gone. */
  at(frame, patience) {
    const [boxes, end] = [[], this.rowsUpTo(frame)];
    for (let row = end - 1; row >= 0 && this.frame[row] === this.frame[end - 1] && frame - this.frame[row] <= patience; row--) {
      const next = this.next[row];
      const share = next === row ? 0 : (frame - this.frame[row]) / (this.frame[next] - this.frame[row]);
      const value = (name) => this[name][row] + share * wrap(this[name][next] - this[name][row]);
      const [yaw, pitch, width, height] = ["yaw", "pitch", "width", "height"].map(value);
      boxes.push({ yaw: wrap(yaw), pitch, width, height, track: this.track[row], kind: this.kind[row] });
    }
    return boxes;
  }
}

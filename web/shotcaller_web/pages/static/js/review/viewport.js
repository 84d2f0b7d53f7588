// The part of the recording that the timeline shows.
import { Watched } from "../lib/watching.js";
import { clamp } from "../player/sphere.js";
import { session, transport } from "./session.js";

const FEWEST_FRAMES = 20;

class Viewport extends Watched {
  start = 0;
  #span = Infinity;

  get span() {
    return Math.min(this.#span, session.length);
  }

  moveTo(start) {
    this.set({ start: clamp(start, 0, session.length - this.span) });
  }

  /** `about` stays where it is on the screen. */
  zoom(factor, about = transport.frame + 0.5) {
    const share = (about - this.start) / this.span;
    this.#span = Math.max(this.span * factor, FEWEST_FRAMES);
    this.moveTo(about - (share >= 0 && share <= 1 ? share : 0.5) * this.span);
  }

  reveal(frame) {
    if (frame < this.start - 1 || frame >= this.start + this.span) this.moveTo(frame - 0.1 * this.span);
  }
}

export const viewport = new Viewport();

// The plan's sound mix, played from the proxies.
import { countUpTo } from "./programme.js";

const FADE_SECONDS = 0.03;

export class Mixer {
  #context;
  #output;
  #faders = new WeakMap();

  /** Browsers start sound only in answer to a click or a key. */
  start() {
    if (!this.#context) {
      this.#context = new AudioContext();
      this.#output = new DynamicsCompressorNode(this.#context, { threshold: -3, knee: 0, ratio: 20 });
      this.#output.connect(this.#context.destination);
    }
    this.#context.resume();
  }

  /** Set the faders for a frame. `decks` are the clocks of the sources that are open. */
  follow(programme, decks, frame) {
    for (const [id, deck] of decks) {
      const tracks = programme.tracks.filter(({ source }) => source === id);
      if (!tracks.length && !this.#faders.has(deck)) continue;
      // All of it, its left channel, and its right. A proxy of more channels holds only their mix.
      const gains = [0, 0, 0];
      for (const track of programme.runs(id, frame) ? tracks : []) {
        const alone = track.channels.length === 1 && programme.byId.get(id).channels === 2;
        const fader = alone ? 1 + Math.min(track.channels[0], 1) : 0;
        gains[fader] = Math.max(gains[fader], 10 ** ((programme.masterDb + decibelsAt(track, frame)) / 20));
      }
      this.#fadersOf(deck).forEach((fader, index) => {
        if (fader.wanted !== gains[index]) fader.gain.setTargetAtTime((fader.wanted = gains[index]), this.#context.currentTime, FADE_SECONDS);
      });
    }
  }

  #fadersOf(deck) {
    if (!this.#faders.has(deck)) {
      const sound = this.#context.createMediaElementSource(deck.video);
      const sides = sound.connect(new ChannelSplitterNode(this.#context, { numberOfOutputs: 2 }));
      const faders = [[sound, 0], [sides, 0], [sides, 1]].map(([node, output]) => node.connect(new GainNode(this.#context, { gain: 0 }), output));
      for (const fader of faders) fader.connect(this.#output);
      deck.video.muted = false;
      this.#faders.set(deck, faders);
    }
    return this.#faders.get(deck);
  }
}

function decibelsAt({ active, gain_db, idle_db }, frame) {
  const range = active?.[countUpTo(active.length, (index) => active[index][0], frame) - 1];
  return gain_db + (!active || (range && frame < range[1]) ? 0 : idle_db);
}

// Pictures of footage, cut from its filmstrip: one image with the frames side by side.
import { local } from "../lib/api.js";
import { clock } from "../lib/format.js";
import { html, useState } from "../lib/preact.js";
import { Icon } from "./buttons.js";

export const isPanorama = (footage) => Boolean(footage.projection) && footage.projection !== "flat";

function frameStyle(footage, share) {
  const frames = footage.filmstrip_frames;
  const index = Math.max(0, Math.min(frames - 1, Math.floor(share * frames)));
  return {
    "--frames": frames,
    "--shape": isPanorama(footage) ? 2 : footage.width / footage.height,
    backgroundImage: `url("${local(footage.filmstrip_url)}")`,
    backgroundPositionX: `${(100 * index) / Math.max(1, frames - 1)}%`,
  };
}

/** Fills a `.picture`. Moving the pointer across it skims the footage. */
export function Still({ footage }) {
  const [share, setShare] = useState(0.3);
  if (!footage?.filmstrip_url || !footage.width) {
    return html`<${Icon} name=${footage?.channels && !footage.width ? "sound" : "film"} />`;
  }
  const skim = (event) => setShare(event.offsetX / event.target.clientWidth);
  return html`<span class="frame" style=${frameStyle(footage, share)} onPointerMove=${skim} />`;
}

/** With `onSeek`, each frame is a button that gives it that frame's second. */
export function Strip({ footage, frames, onSeek }) {
  if (!footage.filmstrip_url || !footage.width) return null;
  const shares = Array.from({ length: frames }, (_, index) => (index + 0.5) / frames);
  const frame = (share) => {
    const [style, second] = [frameStyle(footage, share), share * footage.duration];
    return onSeek
      ? html`<button style=${style} aria-label="Go to ${clock(second)}" onClick=${() => onSeek(second)} />`
      : html`<span style=${style} />`;
  };
  return html`<div class="strip">${shares.map(frame)}</div>`;
}

// One file in a dialog: its review copy, its filmstrip and its facts.
import { local } from "../lib/api.js";
import { bytes, capital, clock, count, framesPerSecond } from "../lib/format.js";
import { html, useRef } from "../lib/preact.js";
import { Icon } from "../ui/buttons.js";
import { Dialog, open } from "../ui/dialogs.js";
import { Strip, isPanorama } from "../ui/filmstrip.js";

export const rateOf = (footage) => footage.rate && `${Number(framesPerSecond(footage.rate).toFixed(3))} fps`;
export const pictureOf = (footage) => footage.width && `${footage.width}×${footage.height}`;
export const soundOf = ({ channels }) => ["No sound", "Mono", "Stereo"][channels] ?? count(channels, "channel");

function Preview({ footage, onClose }) {
  const player = useRef();
  const facts = {
    Length: clock(footage.duration),
    Picture: pictureOf(footage),
    Rate: rateOf(footage),
    Projection: isPanorama(footage) && capital(footage.projection),
    Sound: soundOf(footage),
    Timecode: footage.timecode,
    Size: bytes(footage.size),
  };
  const seek = (second) => player.current && (player.current.currentTime = second);
  return html`
    <${Dialog} wide title=${footage.path} onClose=${onClose}>
      <div class="dialog-body stack">
        ${footage.proxy_url
          ? html`<${footage.width ? "video" : "audio"} ref=${player} class="preview" controls autofocus src=${local(footage.proxy_url)} />`
          : html`<p class="notice info">There is no review copy yet. The file can be edited without one.</p>`}
        <${Strip} footage=${footage} frames=${10} onSeek=${seek} />
        <dl class="facts">
          ${Object.entries(facts).map(([name, value]) => value ? html`<div><dt>${name}</dt><dd>${value}</dd></div>` : null)}
          ${footage.sha256 && html`<div class="whole"><dt>SHA-256</dt><dd><code>${footage.sha256}</code></dd></div>`}
        </dl>
      </div>
      <footer>
        <a class="button" download href="${local(footage.original_url)}?download=1"><${Icon} name="download" />Download the original</a>
      </footer>
    <//>`;
}

export const showPreview = (footage) => open((close) => html`<${Preview} footage=${footage} onClose=${close} />`);

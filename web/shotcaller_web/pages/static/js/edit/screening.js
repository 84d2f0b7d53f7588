// The player, kept in step with the shots.
import { get, local } from "../lib/api.js";
import { useLoaded } from "../lib/hooks.js";
import { html, useRef, useState } from "../lib/preact.js";
import { Loaded } from "../ui/feedback.js";
import { ShotLine, ShotList, programmeOf } from "./shots.js";

/** The children stand in for the video of a version that has not been rendered. */
export function Screening({ version, children }) {
  const shots = useLoaded(() => get(version.downloads.json).then(programmeOf), [version.id]);
  const player = useRef();
  const [second, setSecond] = useState(0);
  function seek(to) {
    if (player.current) player.current.currentTime = to;
    setSecond(to);
  }
  const shared = { second, onSeek: seek };
  return html`
    <div class="screening">
      <div class="stack tight">
        ${version.video_url
          ? html`<video ref=${player} class="screen" controls playsinline src=${local(version.video_url)} aria-label="The edit"
              onTimeUpdate=${(event) => setSecond(event.target.currentTime)} />`
          : children}
        ${shots.data && html`<${ShotLine} shots=${shots.data} ...${shared} />`}
      </div>
      <${Loaded} from=${shots}>${(rows) => html`<${ShotList} shots=${rows} ...${shared} />`}<//>
    </div>`;
}

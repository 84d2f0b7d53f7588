// Every form in which a version can be taken away.
import { local, post } from "../lib/api.js";
import { bytes } from "../lib/format.js";
import { links, page } from "../lib/page.js";
import { html, useState } from "../lib/preact.js";
import { Button, Icon } from "../ui/buttons.js";
import { Field } from "../ui/fields.js";
import { Section, Titled } from "../ui/layout.js";

const FORMATS = {
  mp4: ["Video", "Ready to publish"],
  xml: ["Final Cut 7 XML", "Premiere Pro, DaVinci Resolve"],
  fcpxml: ["FCPXML", "Final Cut Pro, DaVinci Resolve"],
  edl: ["CMX 3600 EDL", "Avid, and nearly any other editor"],
  otio: ["OpenTimelineIO", "Pipelines, DaVinci Resolve"],
  mlt: ["Shotcut project", "The 360° footage, with the path as keyframes"],
  kdenlive: ["Kdenlive project", "The 360° footage, with the path as keyframes"],
  csv: ["Camera path", "Yaw, pitch and zoom for each frame"],
  json: ["Plan", "The whole edit, as Shotcaller keeps it"],
};
const REMEMBERED = `media root of ${page.project.id}`;

export function downloadLink(version, format, mediaRoot = "") {
  const url = new URL(local(version.downloads[format]), location.origin);
  if (format === "mp4") url.searchParams.set("download", 1);
  else if (mediaRoot.trim()) url.searchParams.set("media_root", mediaRoot.trim());
  return url.href;
}

function CameraFiles({ version }) {
  async function start() {
    await post("jobs/", { kind: "angles", edit: version.edit, version: version.number });
    location.assign(links.project(page.project.id));
  }
  return html`
    <div class="stack tight">
      <p class="faint small">These timelines cut the finished video. To change cameras in your editor, have each one rendered as footage, with a new edit that cuts between them.</p>
      <div class="row"><${Button} icon="cameras" onClick=${start}>Render the cameras<//></div>
    </div>`;
}

export function Downloads({ version }) {
  const [mediaRoot, setMediaRoot] = useState(() => localStorage.getItem(REMEMBERED) ?? "");
  function remember(folder) {
    localStorage.setItem(REMEMBERED, folder);
    setMediaRoot(folder);
  }
  return html`
    <${Section} title="Downloads">
      <${Field} label="Footage folder on your computer" value=${mediaRoot} onChange=${remember} spellcheck=${false}
        placeholder="/Volumes/Shoot or D:\\Shoot" hint="The timelines point there, so your editor relinks by itself." />
      <ul class="rows downloads">
        ${Object.entries(FORMATS).map(([format, [name, use]]) => version.downloads[format] && html`
          <li>
            <a download href=${downloadLink(version, format, mediaRoot)}>
              <code>.${format}</code>
              <${Titled} title=${name}>${use}${format === "mp4" && ` · ${bytes(version.video_bytes)}`}<//>
              <${Icon} name="download" />
            </a>
          </li>`)}
      </ul>
      ${version.has_angles && page.can.edit && html`<${CameraFiles} version=${version} />`}
    <//>`;
}

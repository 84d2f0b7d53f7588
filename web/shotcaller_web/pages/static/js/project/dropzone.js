// Taking files: dropped anywhere on the page, folders included, or chosen in the file picker.
import { html, useLayoutEffect, useState } from "../lib/preact.js";
import { Button, Icon } from "../ui/buttons.js";
import { toast } from "../ui/toasts.js";

// What cameras and computers leave beside the footage on a card.
const NOT_FOOTAGE = /^\.|\.(xml|xmp|thm|lrv|lrf|jpe?g|png|txt|srt|ini|db|bin|bdm|cpi|mpl|cube|pdf)$/i;

// It outlives the call, since a browser may collect an unheld input while its picker is open.
const picker = Object.assign(document.createElement("input"), { type: "file", multiple: true });

export function chooseFiles(onFiles) {
  picker.value = "";
  picker.onchange = () => onFiles([...picker.files]);
  picker.click();
}

async function filesIn(entry) {
  if (entry.isFile) return [await new Promise((resolve, reject) => entry.file(resolve, reject))];
  const [reader, files] = [entry.createReader(), []];
  for (;;) {
    const batch = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (!batch.length) return files;
    for (const child of batch) if (!NOT_FOOTAGE.test(child.name)) files.push(...(await filesIn(child)));
  }
}

async function droppedFiles({ items }) {
  const found = [...items].filter((item) => item.kind === "file").map((item) => {
    const entry = item.webkitGetAsEntry();
    return entry?.isDirectory ? filesIn(entry) : item.getAsFile();
  });
  return (await Promise.all(found)).flat();
}

export function DropZone({ alone, onFiles }) {
  const [over, setOver] = useState(false);
  useLayoutEffect(() => {
    const listening = new AbortController();
    const on = (type, handle) => addEventListener(type, (event) => {
      if (!event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      handle(event);
    }, listening);
    on("dragover", () => setOver(true));
    on("dragleave", () => setOver(false));
    on("drop", (event) => {
      setOver(false);
      droppedFiles(event.dataTransfer).then(onFiles, (error) => toast(error.message, "bad"));
    });
    return () => listening.abort();
  }, []);
  return html`
    <div class="dropzone ${alone ? "alone" : ""} ${over ? "over" : ""}">
      <${Icon} name="upload" />
      <div class="grow">
        <h3>Drop footage here</h3>
        <p class=${alone ? "muted" : "faint small"}>
          ${alone && "A 360° clip, or every camera and microphone of a conversation; they need not be in sync. "}
          Files or folders. An interrupted upload carries on where it stopped.
        </p>
      </div>
      <${Button} look=${alone ? "primary" : ""} onClick=${() => chooseFiles(onFiles)}>Choose files<//>
    </div>`;
}

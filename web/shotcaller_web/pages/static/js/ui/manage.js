// The buttons that rename and delete whatever a page is about.
import { patch, remove } from "../lib/api.js";
import { html } from "../lib/preact.js";
import { Button } from "./buttons.js";
import { askName, confirm } from "./dialogs.js";

/** `path` is its address in the API, `loses` what goes with it, and `parent` the page to go to. */
export function RenameAndDelete({ noun, name, path, loses, parent, onRenamed }) {
  const rename = () => askName({
    title: `Rename the ${noun}`,
    name,
    async action(fields) {
      document.title = `${(await patch(path, fields)).name} · Shotcaller`;
      await onRenamed();
    },
  });
  const discard = () => confirm({
    title: `Delete this ${noun}?`,
    text: `“${name}” will be removed from the server, with ${loses}. This cannot be undone.`,
    action: () => remove(path).then(() => location.assign(parent)),
  });
  return html`
    <${Button} look="quiet" icon="pencil" label="Rename the ${noun}" onClick=${rename} />
    <${Button} look="quiet" icon="trash" label="Delete the ${noun}" onClick=${discard} />`;
}

// Icons and buttons.
import { html, useState } from "../lib/preact.js";
import { toast } from "./toasts.js";

const ICONS = new URL("../../icons.svg", import.meta.url).pathname;

export const Icon = ({ name }) => html`<svg class="icon" aria-hidden="true"><use href="${ICONS}#${name}" /></svg>`;

/**
 * `look` is any of primary, quiet, danger, small and large. With a `label` and no children it is
 * an icon alone. While `onClick`'s promise is pending, further clicks are ignored, and its
 * failure is shown.
 */
export function Button({ look = "", icon, label, onClick, children, ...rest }) {
  const [busy, setBusy] = useState(false);
  async function click(event) {
    if (busy) return;
    setBusy(true);
    try {
      await onClick(event);
    } catch (error) {
      toast(error.message, "bad");
    }
    setBusy(false);
  }
  return html`
    <button type="button" class="button ${look} ${children ? "" : "square"}" aria-label=${label}
      title=${label} aria-busy=${busy} onClick=${onClick && click} ...${rest}>
      ${icon && html`<${Icon} name=${icon} />`}${children}
    </button>`;
}

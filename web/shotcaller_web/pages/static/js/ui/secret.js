// A link, token or key that the server shows only once.
import { html, useRef, useState } from "../lib/preact.js";
import { Button } from "./buttons.js";
import { Dialog, open } from "./dialogs.js";

export function Copyable({ label, value, autofocus }) {
  const input = useRef();
  const [copied, setCopied] = useState(false);
  function copy() {
    input.current.select();
    // navigator.clipboard is missing on a plain-HTTP address of a local network.
    setCopied(document.execCommand("copy"));
  }
  return html`
    <div class="row">
      <input ref=${input} readonly value=${value} aria-label=${label} />
      <${Button} look="primary" icon=${copied ? "check" : "copy"} onClick=${copy} autofocus=${autofocus}>${copied ? "Copied" : "Copy"}<//>
    </div>`;
}

export function showSecret(title, value, advice) {
  open((close) => html`
    <${Dialog} title=${title} onClose=${close}>
      <div class="dialog-body stack">
        <p class="muted">${advice} <strong>It is shown only now.</strong></p>
        <${Copyable} label="Secret" value=${value} autofocus />
      </div>
      <footer><${Button} onClick=${close}>Done<//></footer>
    <//>`);
}

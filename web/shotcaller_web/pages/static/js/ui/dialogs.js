// Modal dialogs. The browser keeps the focus inside one, and gives it back when it closes.
import { html, render, useLayoutEffect, useRef, useState } from "../lib/preact.js";
import { Button } from "./buttons.js";
import { Problem } from "./feedback.js";
import { Field } from "./fields.js";

export function Dialog({ title, wide, onClose, children }) {
  const ref = useRef();
  useLayoutEffect(() => {
    const dialog = ref.current;
    dialog.showModal();
    return () => dialog.close();
  }, []);
  return html`
    <dialog ref=${ref} class=${wide ? "wide" : ""} aria-label=${title} onClose=${onClose}>
      <header>
        <h2 class="grow clip">${title}</h2>
        <${Button} look="quiet" icon="close" label="Close" onClick=${onClose} />
      </header>
      ${children}
    </dialog>`;
}

/**
 * A dialog's body and buttons. `action` takes the named fields; if it fails, the form says why.
 * It may give a function, which is called once the dialog has closed.
 */
export function DialogForm({ submit, danger, action, onClose, children }) {
  const [{ busy, error }, setState] = useState({});
  async function send(event) {
    event.preventDefault();
    if (busy) return;
    setState({ busy: true });
    try {
      const next = await action(Object.fromEntries(new FormData(event.target)));
      onClose();
      if (typeof next === "function") next();
    } catch (error) {
      setState({ error });
    }
  }
  return html`
    <form onSubmit=${send}>
      <div class="dialog-body stack">${children}</div>
      <footer>
        ${error && html`<${Problem}>${error.message}<//>`}
        <${Button} look="quiet" onClick=${onClose}>Cancel<//>
        <${Button} type="submit" look=${danger ? "danger" : "primary"} aria-busy=${busy}>${submit}<//>
      </footer>
    </form>`;
}

/** Shows `draw(close)` until it calls `close`. */
export function open(draw) {
  const holder = document.body.appendChild(document.createElement("div"));
  const close = () => {
    render(null, holder);
    holder.remove();
  };
  render(draw(close), holder);
}

export function ask({ title, body, ...form }) {
  open((close) => html`
    <${Dialog} title=${title} onClose=${close}><${DialogForm} ...${form} onClose=${close}>${body}<//><//>`);
}

export function askName({ title, submit = "Rename", name = "", longest = 200, placeholder, action }) {
  const body = html`
    <${Field} label="Name" name="name" defaultValue=${name} maxlength=${longest} placeholder=${placeholder}
      required autofocus onFocus=${(event) => event.target.select()} />`;
  ask({ title, submit, body, action });
}

/** Before something that cannot be undone. */
export function confirm({ text, submit = "Delete", ...rest }) {
  ask({ ...rest, submit, danger: true, body: html`<p class="muted">${text}</p>` });
}

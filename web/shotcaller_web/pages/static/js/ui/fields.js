// Labelled form controls. Give one a `name` to read it on submit, or a `value` and `onChange`.
import { html, useId } from "../lib/preact.js";

function Labelled({ label, hint, children }) {
  const id = useId();
  return html`
    <div class="field">
      <label for=${id}>${label}</label>
      ${children({ id, "aria-describedby": hint && `${id}-hint` })}
      ${hint && html`<div class="hint" id="${id}-hint">${hint}</div>`}
    </div>`;
}

const reporting = (onChange) => onChange && ((event) => onChange(event.target.value));

export const Field = ({ label, hint, onChange, ...rest }) => html`
  <${Labelled} label=${label} hint=${hint}>
    ${(ids) => html`<input autocomplete="off" ...${ids} onInput=${reporting(onChange)} ...${rest} />`}
  <//>`;

/** `options` are `[value, text]`. */
export const Select = ({ options, onChange, ...rest }) => html`
  <select onChange=${reporting(onChange)} ...${rest}>
    ${options.map(([value, text]) => html`<option key=${value} value=${value}>${text}</option>`)}
  </select>`;

export const SelectField = ({ label, hint, ...rest }) => html`
  <${Labelled} label=${label} hint=${hint}>${(ids) => html`<${Select} ...${ids} ...${rest} />`}<//>`;

export const Check = ({ label, hint, onChange, ...rest }) => html`
  <label class="check">
    <input type="checkbox" onChange=${(event) => onChange?.(event.target.checked)} ...${rest} />
    <span>${label}<span class="hint">${hint}</span></span>
  </label>`;

/** Radio buttons. `options` are `{value, text, hint, picture}`. */
export function Choices({ label, name, options, value, onChange }) {
  const id = useId();
  return html`
    <fieldset class="field whole">
      <legend>${label}</legend>
      <div class="choices">
        ${options.map((option) => html`
          <label>
            <input type="radio" name=${name ?? id} value=${option.value} checked=${option.value === value} onChange=${() => onChange(option.value)} />
            ${option.picture}
            <span>${option.text}${option.hint && html`<span class="hint">${option.hint}</span>`}</span>
          </label>`)}
      </div>
    </fieldset>`;
}

// Saying how things stand.
import { html } from "../lib/preact.js";
import { Icon } from "./buttons.js";

/** `tone` is good, bad, busy or info. */
export const Badge = ({ tone = "", children }) => html`<span class="badge ${tone}">${children}</span>`;

export const Problem = ({ children }) => html`<p class="notice bad" role="alert">${children}</p>`;

/** With no `value`, it shows only that something is under way. */
export function Progress({ value, label, tone = "" }) {
  const known = typeof value === "number";
  return html`
    <div class="progress ${tone}" role="progressbar" aria-label=${label}
      aria-valuenow=${known ? Math.floor(100 * value) : null}>
      <div style=${known ? { width: `${100 * value}%` } : {}} />
    </div>`;
}

export const Empty = ({ icon, title, action, whole, children }) => html`
  <div class="empty ${whole ? "whole" : ""}">
    <${Icon} name=${icon} /><h3>${title}</h3><p>${children}</p>${action}
  </div>`;

function LoadError({ error }) {
  if (error.status === 401) {
    const back = encodeURIComponent(location.pathname + location.search);
    return html`<${Problem}>You are signed out. <a href="/sign-in/?next=${back}">Sign in again</a><//>`;
  }
  if (error.status === 404) return html`<${Problem}>This is no longer here. <a href="/">Back to your projects</a><//>`;
  return html`<${Problem}>${error.message} Trying again…<//>`;
}

/** Draws `children(data)` once a `useLoaded` result has data, and its error above. */
export const Loaded = ({ from: { data, error }, children }) => html`
  ${error ? html`<${LoadError} error=${error} />` : null}
  ${data !== undefined ? children(data) : !error && html`<div class="loading" role="status" aria-label="Loading" />`}`;

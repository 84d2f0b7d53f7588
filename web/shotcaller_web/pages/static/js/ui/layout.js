// The headings of a page and of its sections.
import { html } from "../lib/preact.js";

/** `crumbs` are the `[name, address]` of the pages above. The children are its actions. */
export const PageHead = ({ title, crumbs, detail, children }) => html`
  <header class="page-head">
    <div class="grow">
      ${crumbs && html`
        <nav class="crumbs" aria-label="Breadcrumbs">
          ${crumbs.map(([name, href]) => html`<a class="clip" href=${href}>${name}</a><span aria-hidden="true">/</span>`)}
        </nav>`}
      <h1>${title}</h1>
      ${detail && html`<p>${detail}</p>`}
    </div>
    <div class="row wrap">${children}</div>
  </header>`;

export const Section = ({ title, detail, actions, children }) => html`
  <section class="stack tight" aria-label=${title}>
    <header class="section-head">
      <div class="grow"><h2>${title}</h2>${detail && html`<p class="faint small">${detail}</p>`}</div>
      ${actions}
    </header>
    <div class="stack">${children}</div>
  </section>`;

/** The two lines of a row in a list. */
export const Titled = ({ title, children }) => html`
  <div class="grow">
    <strong class="clip" title=${title}>${title}</strong>
    <p class="faint small">${children}</p>
  </div>`;

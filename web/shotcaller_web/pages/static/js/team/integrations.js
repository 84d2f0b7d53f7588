// What connects a team to its own software.
import { mount, page } from "../lib/page.js";
import { html } from "../lib/preact.js";
import { PageHead } from "../ui/layout.js";
import { Tokens } from "./tokens.js";
import { Webhooks } from "./webhooks.js";

mount(() => html`
  <div class="reading">
    <${PageHead} title="API" detail="Whatever these pages do, a script can do too.">
      <a class="button" href="/api/docs/">API reference</a>
    <//>
    <div class="stack loose"><${Tokens} />${page.can.manage && html`<${Webhooks} />`}</div>
  </div>`);

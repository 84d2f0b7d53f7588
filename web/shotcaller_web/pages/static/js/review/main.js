// The review room.
import { mount, page } from "../lib/page.js";
import { html } from "../lib/preact.js";
import { useWatched } from "../lib/watching.js";
import { Button } from "../ui/buttons.js";
import { Loaded, Problem } from "../ui/feedback.js";
import { Controls } from "./controls.js";
import { Header } from "./header.js";
import { Comments, Versions } from "./history.js";
import { Doubts, Pins, Shots } from "./lists.js";
import { Monitors } from "./monitors.js";
import { session } from "./session.js";
import { People, Style } from "./settings.js";
import { Timeline } from "./timeline.js";

function Panel() {
  const { programme: { job, cast }, activity } = session;
  const isMember = !page.shared;
  const tabs = Object.entries({
    Check: job && Doubts, Shots, Pins: job && Pins, Style: job && isMember && Style, People: cast && isMember && People,
    Comments: isMember && Comments, Versions: isMember && Versions,
  }).filter(([, Tab]) => Tab);
  const [chosen, Tab] = tabs.find(([name]) => name === session.tab) ?? tabs[0];
  const hasOpenComments = activity.comments.some(({ resolved }) => !resolved);
  return html`
    <aside class="panel">
      <div role="tablist">
        ${tabs.map(([name]) => html`
          <button role="tab" aria-selected=${name === chosen} class=${name === "Comments" && hasOpenComments ? "news" : ""}
            onClick=${() => session.set({ tab: name })}>${name}</button>`)}
      </div>
      <div role="tabpanel" aria-label=${chosen}><${Tab} /></div>
    </aside>`;
}

const Unobserved = () => html`
  <p class="notice info row">
    <span class="grow">What the director saw and heard is not stored. The next correction observes the footage again.</span>
    <${Button} look="small" onClick=${() => session.correct({})}>Observe now<//>
  </p>`;

function Room() {
  useWatched(session);
  const { programme, error, evidence } = session;
  if (!hasWebGl) return html`<${Problem}>The preview needs WebGL 2, which this browser has turned off.<//>`;
  return html`
    <div class="room" style=${{ "--lanes": programme?.cast?.people.length ?? 3 }}>
      <${Loaded} from=${{ data: programme ?? undefined, error }}>${() => html`
        <${Header} />
        ${evidence?.available === false && session.canCorrect && html`<${Unobserved} />`}
        <div class="desk"><${Monitors} /><${Panel} /></div>
        <${Controls} />
        <${Timeline} />`}
      <//>
    </div>`;
}

session.start();
const hasWebGl = Boolean(document.createElement("canvas").getContext("webgl2"));
mount(Room);

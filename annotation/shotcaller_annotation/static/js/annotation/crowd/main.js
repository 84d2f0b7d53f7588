// The annotator's page: joining, the tutorial, one piece after another, and the completion code.
import { count } from "../../lib/format.js";
import { useLoaded } from "../../lib/hooks.js";
import { mount, page } from "../../lib/page.js";
import { html, useLayoutEffect, useState } from "../../lib/preact.js";
import { Button } from "../../ui/buttons.js";
import { Dialog, open } from "../../ui/dialogs.js";
import { Badge, Empty, Problem } from "../../ui/feedback.js";
import { Field } from "../../ui/fields.js";
import { Copyable } from "../../ui/secret.js";
import { toast } from "../../ui/toasts.js";
import { giveBack, handIn, identity, join, kept, nextStep } from "./client.js";
import { Comparison, Marks } from "./tasks.js";
import { Tutorial } from "./tutorial.js";

const WAIT_SECONDS = 15;
// Ours, Mechanical Turk's and Prolific's.
const WORKER_PARAMETERS = ["worker", "workerId", "PROLIFIC_PID"];
const { campaign } = page;
const query = new URLSearchParams(location.search);
const namedWorker = WORKER_PARAMETERS.map((name) => query.get(name)?.trim()).find(Boolean);
const taught = kept("taught");

function Join({ onJoined }) {
  const [{ busy, error }, setState] = useState({});
  async function send(event) {
    event.preventDefault();
    if (busy) return;
    setState({ busy: true });
    taught.clear();
    await join(new FormData(event.target).get("worker").trim()).then(onJoined, (error) => setState({ error }));
  }
  return html`
    <form class="single card stack" onSubmit=${send}>
      <h1>${campaign.name}</h1>
      <p class="muted">You will ${page.isChecker ? "check other people’s work on" : "work on"} short pieces of video, and get a completion code at the end. Use a computer with a mouse and a keyboard.</p>
      <${Field} label="Your worker id" name="worker" required autofocus maxlength="100" defaultValue=${namedWorker ?? page.email}
        hint="The id that your crowd platform gave you, or else your name." />
      ${error && html`<${Problem}>${error.message}<//>`}
      <${Button} type="submit" look="primary large" aria-busy=${busy}>Join<//>
    </form>`;
}

function Ending({ step: { waiting, unqualified, done, code }, reload }) {
  const [icon, title, text] = waiting
    ? ["pause", "There is no piece right now", "More may come. This page looks again by itself."]
    : unqualified
      ? ["alert", "Thank you for trying", "Your answers were too far from the expected ones, so there is no more work for you here."]
      : done
        ? ["check", "Thank you, that is all", `You did ${count(done, "piece")}.`]
        : ["film", "There is nothing for you to do", page.isChecker ? "No piece waits for a checker." : "Every piece has been taken."];
  const action = html`
    ${code && html`<div class="completion field"><span class="muted">Your completion code</span><${Copyable} label="Completion code" value=${code} /></div>`}
    ${!waiting && !unqualified && (page.isChecker || done < campaign.pieces_per_person) && html`<${Button} look="quiet" onClick=${reload}>Look for more<//>`}`;
  return html`<${Empty} whole icon=${icon} title=${title} action=${action}>${text}<//>`;
}

const help = () => open((close) => html`
  <${Dialog} wide title="How it works" onClose=${close}><div class="dialog-body stack"><${Tutorial} /></div><//>`);

function Work({ onUnknown }) {
  const { data: step, error, reload } = useLoaded(nextStep, [], ({ waiting }) => waiting && WAIT_SECONDS);
  const assignment = step?.assignment;
  useLayoutEffect(() => void (error?.status === 401 && onUnknown()), [error]);
  useLayoutEffect(() => () => step?.urls.forEach(URL.revokeObjectURL), [assignment?.id]);
  async function send(answer) {
    const { passed } = await handIn(assignment, answer);
    if (passed !== null) toast(passed ? "You have qualified." : "That was too far from the expected answer.", passed ? "good" : "bad");
    await reload();
  }
  const problem = error && html`<${Problem}>${error.message} Your work is kept. Trying again…<//>`;
  if (!assignment) return problem || (step ? html`<${Ending} step=${step} reload=${reload} />` : html`<div class="loading" role="status" aria-label="Loading" />`);
  return html`
    <div class="stack">
      <header class="row wrap">
        <h1 class="modest">${campaign.name}</h1>
        ${assignment.purpose === "qualify" && html`<${Badge} tone="info">Qualifying piece<//>`}
        ${assignment.purpose === "check" && html`<${Badge} tone="info">Verify and correct<//>`}
        <p class="grow clip muted" title=${campaign.instructions}>${campaign.instructions}</p>
        <span class="faint figures">Piece ${step.done + 1}${!page.isChecker && ` of up to ${campaign.pieces_per_person}`}</span>
        <${Button} look="quiet" icon="keyboard" onClick=${help}>Help<//>
      </header>
      ${problem}
      <${campaign.task === "preference" ? Comparison : Marks} key=${assignment.id} assignment=${assignment} urls=${step.urls}
        onSend=${send} onSkip=${() => giveBack(assignment).then(reload)} />
    </div>`;
}

function Annotate() {
  const [, redraw] = useState();
  const changing = (change) => () => (change(), redraw({}));
  // On a shared computer, a link that names another worker is not the last person's.
  const known = identity.get()?.worker.toLowerCase();
  const [isNew, setNew] = useState(namedWorker && namedWorker.toLowerCase() !== known);
  if (isNew || !known) return html`<${Join} onJoined=${changing(() => setNew(false))} />`;
  if (taught.get()) return html`<${Work} onUnknown=${changing(identity.clear)} />`;
  return html`
    <div class="reading stack">
      <h1>How it works</h1>
      <${Tutorial} />
      <div class="row"><${Button} look="primary large" onClick=${changing(() => taught.set(true))}>Start<//></div>
    </div>`;
}

mount(Annotate);

// The edit under review: which version is shown, what others have done, and sending corrections.
import { get, post } from "../lib/api.js";
import { links, page } from "../lib/page.js";
import { Watched } from "../lib/watching.js";
import { isUnfinished } from "../jobs/list.js";
import { toast } from "../ui/toasts.js";
import { Boxes, lanesOf } from "./evidence.js";
import { Programme } from "./programme.js";
import { Transport } from "./transport.js";

export const EDIT = `edits/${page.edit.id}/`;
const POLL_SECONDS = 2;

const pause = (seconds) => new Promise((resolve) => setTimeout(resolve, 1000 * seconds));
const pathOf = (number) => page.shared ?? `${EDIT}versions/${number}/`;
const fetchVersion = async (number) => new Programme(await get(`${pathOf(number)}room/`));

class Session extends Watched {
  transport = new Transport();
  /** An older version that is being looked at. Null: the latest, whichever that becomes. */
  held = Number(new URLSearchParams(location.search).get("version")) || null;
  latest = page.edit.latest;
  programme = null;
  evidence = null;
  activity = { comments: [], approvals: [] };
  /** {programme, differences, onAir}, of another version. */
  compared = null;
  marks = {};
  tab = null;
  /** The doubts that have been looked at, by their first frame. */
  seen = new Set();
  /** The numbers of this tab's versions, each of which can be taken back. */
  undos = [];
  redos = [];
  waiting = 0;
  job = null;
  error = null;
  #queue = Promise.resolve();
  #loads = 0;
  #minutes = [];
  #seeking = false;

  get canCorrect() {
    return Boolean(page.can.edit && !this.held && this.programme?.job);
  }

  /** Of the recording. */
  get length() {
    return this.evidence?.frame_count || this.programme.length;
  }

  /** The marked frames, if either mark is set. */
  get range() {
    const { first, last } = this.marks;
    return first === undefined && last === undefined ? null : { start: first ?? 0, end: (last ?? this.length - 1) + 1 };
  }

  async start() {
    for (;;) {
      if (!document.hidden || !this.programme) {
        await this.refresh().then(() => this.error && this.set({ error: null }), (error) => this.set({ error }));
      }
      await pause(POLL_SECONDS);
    }
  }

  async refresh() {
    const polled = page.shared ? null : get(`${EDIT}activity/`).then((activity) => {
      this.latest = Math.max(this.latest, activity.latest.number);
      if (JSON.stringify(activity) !== JSON.stringify(this.activity)) this.set({ activity });
    });
    await Promise.all([polled, this.programme ? null : this.#load()]);
    const isStale = !page.shared && this.programme.number !== (this.held ?? this.latest);
    if (!this.waiting && (isStale || Object.values(this.programme.proxies).some(({ url }) => !url))) await this.#load();
  }

  async open(number) {
    this.held = number === this.latest ? null : number;
    history.replaceState(null, "", links.review(page.edit.id, this.held));
    await this.#load();
  }

  async compare(number) {
    this.#present(this.programme, number ? await fetchVersion(number) : null);
  }

  /** Put the compared version on the monitor, or take it off. */
  swap() {
    if (!this.compared) return;
    const onAir = !this.compared.onAir;
    this.transport.load(onAir ? this.compared.programme : this.programme);
    this.set({ compared: { ...this.compared, onAir } });
  }

  /** Changes go one at a time and in order. A `draft` is shown until the server has answered. */
  correct(change, draft = null) {
    if (draft) this.transport.show(draft);
    return this.#inTurn(async () => {
      const number = await this.#send(change);
      if (number) this.set({ undos: [...this.undos, number], redos: [] });
    }).then(() => draft && this.transport.draft === draft && this.transport.show(null));
  }

  undo() {
    return this.#stepBack("undos", "redos");
  }

  redo() {
    return this.#stepBack("redos", "undos");
  }

  /** The tracked objects at a frame. Their minute is fetched when it is first asked for. */
  boxesAt(frame) {
    const holding = (wanted) => this.#minutes.find(({ start, end }) => start <= wanted && wanted < end);
    const soon = Math.min(frame + (this.transport.speed > 0) * Math.round(3 * this.programme.rate), this.length - 1);
    const missing = [Math.min(frame, soon), soon].find((wanted) => !holding(wanted));
    if (missing !== undefined && this.evidence?.available && !this.#seeking) {
      this.#seeking = true;
      get(`${pathOf(this.programme.number)}evidence/?frame=${Math.max(missing, 0)}`)
        .then(({ boxes }) => (this.#minutes = [new Boxes(boxes), ...this.#minutes.slice(0, 8)]))
        .catch(() => pause(POLL_SECONDS))
        .then(() => ((this.#seeking = false), this.transport.set({})));
    }
    return holding(frame)?.at(frame, this.programme.rate / 4) ?? [];
  }

  /** Taking back a version makes another, and taking that back is the way forward again. */
  #stepBack(from, to) {
    return this.#inTurn(async () => {
      if (!this[from].length) return;
      const number = await this.#send({ undo: this[from].at(-1) });
      this.set({ [from]: this[from].slice(0, -1), [to]: number ? [...this[to], number] : this[to] });
    });
  }

  #inTurn(act) {
    this.set({ waiting: this.waiting + 1 });
    const failed = (error) => toast(`Not saved: ${error.message}`, "bad");
    return (this.#queue = this.#queue.then(act).catch(failed).then(() => this.set({ waiting: this.waiting - 1, job: null })));
  }

  /** The number of the version that it made, if it changed anything. */
  async #send(change) {
    const answer = await post(`${EDIT}corrections/`, change);
    let job = answer?.state && answer;
    while (job && isUnfinished(job)) {
      this.set({ job });
      await pause(0.15);
      job = await get(`jobs/${job.id}/`);
    }
    if (job && job.state !== "succeeded") throw new Error(job.error || "the correction was cancelled.");
    const number = job ? job.version : answer?.number;
    this.latest = Math.max(this.latest, number ?? 0);
    await this.open(this.latest);
    return number;
  }

  async #load() {
    const mine = ++this.#loads;
    const programme = await fetchVersion(this.held ?? this.latest);
    if (mine !== this.#loads) return;
    const isKnown = this.evidence?.available && this.evidence.key === programme.evidence;
    if (!this.programme) this.transport.frame = programme.shots[0].start;
    this.#present(programme, this.compared?.programme);
    if (!isKnown) this.#loadEvidence(programme).catch((error) => toast(error.message, "bad"));
  }

  #present(programme, other) {
    this.transport.load(programme);
    this.set({ programme, compared: other ? { programme: other, differences: programme.differences(other), onAir: false } : null });
  }

  async #loadEvidence({ number, evidence: key }) {
    const found = await get(`${pathOf(number)}evidence/`);
    if (key !== this.programme.evidence) return;
    this.set({ evidence: { ...found, key, lanes: lanesOf(found), boxes: found.boxes && new Boxes(found.boxes) } });
    this.transport.set({});
  }
}

export const session = new Session();
export const { transport } = session;

addEventListener("beforeunload", (event) => session.waiting && event.preventDefault());

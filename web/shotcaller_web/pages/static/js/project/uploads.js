// The queue of files on their way to the server, by the tus protocol.
import { API, ApiError, csrfToken, remove } from "../lib/api.js";

const AT_ONCE = 2;
const CHUNK_BYTES = 32 * 2 ** 20;
const SAMPLE_BYTES = 2 ** 16;
// A day of trying, counted afresh whenever bytes get through.
const RETRY_DELAYS = [0, 1000, 2000, 3000, ...Array(17_280).fill(5000)];
const PASSING_STATUSES = [0, 408, 409, 423, 429, 500, 502, 503, 504];

const statusOf = (error) => error.originalResponse?.getStatus() ?? 0;

/** Cameras reuse names and sizes, so some of the content helps to tell a file from its twin. */
async function fingerprint(project, file) {
  let hash = 0;
  for (const start of [0, Math.floor(file.size / 2), Math.max(0, file.size - SAMPLE_BYTES)]) {
    const sample = new Uint8Array(await file.slice(start, start + SAMPLE_BYTES).arrayBuffer());
    for (const byte of sample) hash = Math.imul(hash ^ byte, 16_777_619);
  }
  return JSON.stringify([project, file.name, file.size, file.lastModified, hash]);
}

/** Each item has a `file`, a `state` (waiting, sending, reconnecting, paused, failed) and `sent`. */
export class Uploads {
  items = [];

  /** `onChange` is called as items change, and `onStored` when the server's footage has. */
  constructor(project, { onChange, onStored }) {
    Object.assign(this, { project, onChange, onStored });
    addEventListener("beforeunload", (event) => {
      if (this.items.some((item) => item.state !== "failed")) event.preventDefault();
    });
  }

  async add(files) {
    for (const file of files) {
      const key = await fingerprint(this.project, file).catch(() => `unreadable ${file.name}`);
      const known = this.items.find((item) => item.key === key);
      if (!known) this.items.push({ key, file, state: "waiting", sent: 0 });
      else if (["paused", "failed"].includes(known.state)) Object.assign(known, { file, state: "waiting" });
    }
    this.#advance();
  }

  pause(item) {
    item.upload?.abort();
    this.#set(item, { state: "paused" });
  }

  resume(item) {
    this.#set(item, { state: "waiting" });
  }

  async cancel(item) {
    this.pause(item);
    if (item.footage) await remove(`footage/${item.footage}/`).catch((error) => {
      if (error.status !== 404) throw error;
    });
    await this.#forget(item);
  }

  async #forget(item) {
    await this.onStored();
    this.items = this.items.filter((other) => other !== item);
    this.#advance();
  }

  #set(item, changes) {
    Object.assign(item, changes);
    this.#advance();
  }

  #advance() {
    const active = this.items.filter((item) => ["sending", "reconnecting"].includes(item.state));
    const waiting = this.items.filter((item) => item.state === "waiting");
    for (const item of waiting.slice(0, AT_ONCE - active.length)) this.#send(item);
    this.onChange();
  }

  async #send(item) {
    let since;
    const upload = new window.tus.Upload(item.file, {
      endpoint: `${API}uploads/`,
      metadata: { project: this.project, filename: item.file.name },
      chunkSize: CHUNK_BYTES,
      retryDelays: RETRY_DELAYS,
      fingerprint: async () => item.key,
      removeFingerprintOnSuccess: true,
      onBeforeRequest: (request) => request.setHeader("X-CSRFToken", csrfToken()),
      onAfterResponse: (request, response) => {
        // tus would take any refusal to resume, even a proxy's 502, as a reason to start again.
        if (request.getMethod() === "HEAD" && ![200, 404].includes(response.getStatus())) {
          throw new ApiError(response.getStatus());
        }
      },
      onUploadUrlAvailable: () => {
        item.footage = upload.url.split("/").at(-2);
      },
      onProgress: (sent) => {
        if (!["sending", "reconnecting"].includes(item.state)) return;
        since ??= { sent, time: performance.now() };
        const speed = (1000 * (sent - since.sent)) / (performance.now() - since.time);
        this.#set(item, { state: "sending", sent, speed });
      },
      onShouldRetry: (error) => {
        if (!PASSING_STATUSES.includes(statusOf(error))) return false;
        since = undefined;
        this.#set(item, { state: "reconnecting" });
        // A file that has gone, as when its card is pulled out, looks like a lost connection.
        item.file.slice(0, 1).arrayBuffer().catch(() => {
          upload.abort();
          this.#set(item, { state: "failed", error: "The file was moved or changed. Add it again." });
        });
        return true;
      },
      onError: (error) => {
        const { message } = new ApiError(statusOf(error), error.originalResponse?.getBody());
        this.#set(item, { state: "failed", error: message });
      },
      onSuccess: () => this.#forget(item),
    });
    Object.assign(item, { upload, state: "sending", error: "" });
    const previous = await upload.findPreviousUploads();
    const latest = previous.sort((a, b) => new Date(a.creationTime) - new Date(b.creationTime)).at(-1);
    if (latest) upload.resumeFromPreviousUpload(latest);
    if (item.state === "sending" && item.upload === upload) upload.start();
  }
}

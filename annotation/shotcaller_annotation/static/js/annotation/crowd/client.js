// The annotator's side of the API. Their token and their draft are kept in this browser.
import { ApiError, local } from "../../lib/api.js";
import { page } from "../../lib/page.js";

const ROLE = `${page.campaign.id} ${page.isChecker ? "checker" : "annotator"}`;

export function kept(name) {
  const key = `annotation ${name} ${ROLE}`;
  return {
    get: () => JSON.parse(localStorage.getItem(key)),
    set: (value) => localStorage.setItem(key, JSON.stringify(value)),
    clear: () => localStorage.removeItem(key),
  };
}

/** {worker, token} */
export const identity = kept("identity");

async function send(method, path, body) {
  const headers = { "Content-Type": "application/json", Authorization: `Bearer ${identity.get()?.token}` };
  const response = await fetch(local(path), { method, headers, body: body && JSON.stringify(body), cache: "no-store" })
    .catch(() => Promise.reject(new ApiError(0)));
  if (!response.ok) throw new ApiError(response.status, await response.text());
  return response;
}

export async function join(worker) {
  const { token } = await (await send("POST", "crowd/join/", { secret: page.secret, worker })).json();
  identity.set({ worker, token });
}

/** Clips are fetched whole, so that playing never stalls under the annotator's hand. */
export async function nextStep() {
  const step = await (await send("POST", "crowd/next/")).json();
  const fetched = async (address) => URL.createObjectURL(await (await send("GET", address)).blob());
  return { ...step, urls: await Promise.all(step.assignment?.material.clips.map(fetched) ?? []) };
}

const pathOf = ({ id }) => `crowd/assignments/${id}/`;
export const saveDraft = (assignment, answer) => send("PATCH", pathOf(assignment), { answer });
export const handIn = async (assignment, answer) => (await send("POST", pathOf(assignment), { answer })).json();
export const giveBack = (assignment) =>
  send("DELETE", pathOf(assignment)).catch((error) => error.status === 404 || Promise.reject(error));

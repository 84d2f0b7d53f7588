// The annotator's side of the API. Their token and their draft are kept in this browser.
import { send } from "../../lib/api.js";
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

const call = (method, path, body) => send(method, path, body, { Authorization: `Bearer ${identity.get()?.token}` });

export async function join(worker) {
  const { token } = await (await call("POST", "crowd/join/", { secret: page.secret, worker })).json();
  identity.set({ worker, token });
}

/** Clips are fetched whole, so that playing never stalls under the annotator's hand. */
export async function nextStep() {
  const step = await (await call("POST", "crowd/next/")).json();
  const fetched = async (address) => URL.createObjectURL(await (await call("GET", address)).blob());
  return { ...step, urls: await Promise.all(step.assignment?.material.clips.map(fetched) ?? []) };
}

const pathOf = ({ id }) => `crowd/assignments/${id}/`;
export const saveDraft = (assignment, answer) => call("PATCH", pathOf(assignment), { answer });
export const handIn = async (assignment, answer) => (await call("POST", pathOf(assignment), { answer })).json();
export const giveBack = (assignment) =>
  call("DELETE", pathOf(assignment)).catch((error) => error.status === 404 || Promise.reject(error));

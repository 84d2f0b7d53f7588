// The REST API, called with the browser's session.
import { page } from "./page.js";

export const API = "/api/v1/";

export class ApiError extends Error {
  /** `status` is 0 when no answer came. */
  constructor(status, text) {
    super(messageOf(status, text));
    this.status = status;
  }
}

function messageOf(status, text) {
  try {
    return JSON.parse(text).error.message;
  } catch {
    return status ? `The server answered with error ${status}.` : "The server cannot be reached.";
  }
}

/** Read anew for each request, since signing in again in another tab changes it. */
export function csrfToken() {
  return document.cookie.match(`(?:^|; )${page.csrfCookie}=([^;]*)`)?.[1] ?? "";
}

/** The API's own links name the public address, which need not be the one in use. */
export function local(address) {
  const url = new URL(address, location.origin + API);
  return url.pathname + url.search;
}

const unanswered = () => Promise.reject(new ApiError(0));

/** The response, if it is a success. A `body` goes as JSON, unless it is a file. */
export async function send(method, path, body, credentials = { "X-CSRFToken": csrfToken() }) {
  const isFile = body instanceof Blob;
  const headers = { "Content-Type": isFile ? "application/octet-stream" : "application/json", ...credentials };
  const response = await fetch(local(path), { method, headers, body: isFile ? body : JSON.stringify(body) }).catch(unanswered);
  if (!response.ok) throw new ApiError(response.status, await response.text().catch(unanswered));
  return response;
}

async function call(method, path, body) {
  const text = await (await send(method, path, body)).text().catch(unanswered);
  return text ? JSON.parse(text) : null;
}

export const get = (path) => call("GET", path);
export const post = (path, body) => call("POST", path, body);
export const patch = (path, body) => call("PATCH", path, body);
export const remove = (path) => call("DELETE", path);

const longestPages = (path) => `${path}${path.includes("?") ? "&" : "?"}limit=200`;

/** The first page of a list. */
export const newest = async (path) => (await get(longestPages(path))).results;

/** Every page of a list. */
export async function all(path) {
  const rows = [];
  for (let next = longestPages(path); next; ) {
    const answer = await get(next);
    rows.push(...answer.results);
    next = answer.next;
  }
  return rows;
}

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

async function call(method, path, body) {
  let response, text;
  try {
    response = await fetch(local(path), {
      method,
      headers: { "Content-Type": "application/json", "X-CSRFToken": csrfToken() },
      body: body && JSON.stringify(body),
    });
    text = await response.text();
  } catch {
    throw new ApiError(0);
  }
  if (!response.ok) throw new ApiError(response.status, text);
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

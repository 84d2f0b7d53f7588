// Keeping work as it is done: at once in the browser, and every few seconds on the server.
import { useLayoutEffect, useRef, useState } from "../../lib/preact.js";
import { kept, saveDraft } from "./client.js";

const SAVE_SECONDS = 5;
const ACTIVITY = ["pointermove", "keydown"];
const draft = kept("draft");

/** This browser's copy is never older than the server's. */
export const draftOf = (assignment) => (draft.get()?.id === assignment.id ? draft.get().answer : assignment.draft);

/** Each save renews the lease, so none is made while the person is away. True: the piece is lost. */
export function useDraft(assignment, answerOf, revision) {
  const [isLost, setLost] = useState(false);
  const isDue = useRef(false);
  function keep() {
    isDue.current = true;
    draft.set({ id: assignment.id, answer: answerOf() });
  }
  useLayoutEffect(() => void (revision && keep()), [revision]);
  useLayoutEffect(() => {
    const active = () => (isDue.current = true);
    const timer = setInterval(() => {
      if (!isDue.current) return;
      isDue.current = false;
      saveDraft(assignment, answerOf()).catch(({ status }) => (status === 409 ? setLost(true) : active()));
    }, 1000 * SAVE_SECONDS);
    const listening = new AbortController();
    for (const type of ACTIVITY) addEventListener(type, active, listening);
    addEventListener("pagehide", keep, listening);
    return () => (clearInterval(timer), listening.abort());
  }, []);
  return isLost;
}

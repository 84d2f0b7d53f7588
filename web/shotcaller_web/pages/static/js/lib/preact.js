// Preact's hooks import it by a bare name, which would need an inline import map. So app.html
// loads the builds that set globals, and every module takes them from here.
import htm from "../../vendor/htm/htm.module.js";

export const { h, render, Fragment } = window.preact;
// `useEffect` is left out. It runs some frames after the page is drawn, and a key or a drop in
// between would find no listener.
export const { useId, useLayoutEffect, useMemo, useRef, useState } = window.preactHooks;
export const html = htm.bind(h);

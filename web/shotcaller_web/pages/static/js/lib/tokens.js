// The values of `css/tokens.css`, which a canvas cannot look up.
const known = new Map();

export function token(name) {
  if (!known.has(name)) known.set(name, getComputedStyle(document.documentElement).getPropertyValue(`--${name}`));
  return known.get(name);
}

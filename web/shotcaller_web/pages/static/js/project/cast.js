// Who is who, as it is corrected: people are numbered, so that one rename reaches every file.
import { isPanorama } from "../ui/filmstrip.js";

export const HAS_PEOPLE = ["camera", "sphere", "crop", "microphone"];

/** With no proposal, each file starts with the part that needs no name. */
export function castOf(proposed, footage) {
  const parts = proposed?.length ? proposed : footage.map((item) => (
    { file: item.id, role: isPanorama(item) ? "sphere" : item.width ? "wide" : "mixed", people: [], evidence: "default", offset: null }
  ));
  const names = [...new Set(parts.flatMap((part) => part.people))];
  const place = (part) => footage.findIndex((item) => item.id === part.file);
  return {
    people: names.map((name, id) => ({ id, name })),
    parts: parts
      .map((part, key) => ({ ...part, key, people: part.people.map((name) => names.indexOf(name)) }))
      .sort((a, b) => place(a) - place(b)),
    starts: {},
  };
}

export const nextNumber = (rows, field) => Math.max(-1, ...rows.map((row) => row[field])) + 1;

/** The options `parts` and `trims` of a cut. A typed start corrects the found one, or stands for it. */
export function optionsOf({ people, parts, starts }) {
  const names = new Map(people.map(({ id, name }) => [id, name.trim()]));
  if (new Set([...names.values()].map((name) => name.toLowerCase())).size < names.size) {
    throw new Error("Two people have the same name.");
  }
  const trims = {};
  const given = parts.map(({ key, ...part }) => {
    const start = parseFloat(starts[part.file]);
    const named = HAS_PEOPLE.includes(part.role) ? part.people.map((id) => names.get(id)) : [];
    const result = { ...part, people: named, channel: part.role === "microphone" ? part.channel : null };
    if (Number.isNaN(start)) return result;
    const found = parts.find((other) => other.file === part.file).offset;
    if (found === null || Math.abs(start - found) > 60) return { ...result, offset: start, placed_by: "given" };
    trims[part.file] = start - found;
    return result;
  });
  return { parts: given, trims };
}

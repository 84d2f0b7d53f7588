// The choices that shape an edit, for a first version and for a later one.
import { html } from "../lib/preact.js";
import { Choices, SelectField } from "../ui/fields.js";

const SHAPES = ["16:9", "9:16", "1:1", "4:5"];
const SHORTER_SIDES = [[2160, "4K"], [1080, "1080p"], [720, "720p"], [360, "360p draft"]];
const STYLES = {
  default: ["Balanced", "Follows the talk, with a reaction now and then."],
  calm: ["Calm", "Longer shots, and more of the group."],
  lively: ["Lively", "Quick cuts and many reactions."],
  speaker: ["Speaker only", "Stays on whoever holds the floor."],
  paper: ["Joint attention", "A fixed rule: show what the group attends to."],
  loudest: ["Loudest microphone", "A fixed rule: show whoever is loudest."],
};

/** The option `size`. With no shape, the director chooses. */
export function sizeOf({ shape, side }) {
  if (!shape) return null;
  const ratio = shape.split(":");
  return ratio.map((part) => 2 * Math.round((part * side) / Math.min(...ratio) / 2)).join("x");
}

/** `unchanged` names the choice of no shape, where there is one. */
export function SizeFields({ choices, change, unchanged }) {
  const shapes = SHAPES.map((value) => ({
    value,
    text: value,
    picture: html`<span class="shape" style=${{ aspectRatio: value.replace(":", "/") }} />`,
  }));
  return html`
    <${Choices} label="Shape" value=${choices.shape} onChange=${(shape) => change({ shape })}
      options=${unchanged ? [{ value: "", text: unchanged }, ...shapes] : shapes} />
    ${choices.shape && html`
      <${SelectField} label="Resolution" options=${SHORTER_SIDES} value=${choices.side}
        hint=${sizeOf(choices).replace("x", " × ")} onChange=${(side) => change({ side })} />`}`;
}

export const StyleField = ({ choices, change }) => html`
  <${SelectField} label="Style" value=${choices.style} hint=${STYLES[choices.style]?.[1]}
    options=${Object.entries(STYLES).map(([name, [text]]) => [name, text])}
    onChange=${(style) => change({ style })} />`;

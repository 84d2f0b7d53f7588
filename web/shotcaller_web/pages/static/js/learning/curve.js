// The held-out score against the amount of labels, with the current model as the line to beat.
import { clock } from "../lib/format.js";
import { html } from "../lib/preact.js";

const [WIDTH, HEIGHT, LEFT, RIGHT, TOP, FOOT] = [440, 250, 40, 24, 20, 42];

export function Curve({ points, current, measure }) {
  const x = (seconds) => LEFT + 12 + ((WIDTH - LEFT - RIGHT - 12) * seconds) / points.at(-1).seconds;
  const y = (score) => TOP + (HEIGHT - TOP - FOOT) * (1 - score);
  const told = points.map(({ seconds, score }) => `${score.toFixed(2)} from ${clock(seconds)}`).join(", ");
  return html`
    <svg class="curve" viewBox="0 0 ${WIDTH} ${HEIGHT}" role="img" aria-label="Learning curve. ${measure}: ${told}">
      ${[0, 0.25, 0.5, 0.75, 1].map((score) => html`
        <line class="grid" x1=${LEFT} x2=${WIDTH} y1=${y(score)} y2=${y(score)} />
        <text x=${LEFT - 6} y=${y(score) + 4} text-anchor="end">${score}</text>`)}
      <line class="current" x1=${LEFT} x2=${WIDTH} y1=${y(current)} y2=${y(current)} />
      <text class="current" x=${WIDTH} y=${y(current) + (current < 0.1 ? -6 : 15)} text-anchor="end">Current model</text>
      <polyline class="learned" points=${points.map(({ seconds, score }) => `${x(seconds)},${y(score)}`).join(" ")} />
      ${points.map(({ seconds, score }) => html`
        <circle cx=${x(seconds)} cy=${y(score)} r="3.5" />
        <text class="value" x=${x(seconds)} y=${y(score) - 9} text-anchor="middle">${score.toFixed(2)}</text>
        <text x=${x(seconds)} y=${HEIGHT - FOOT + 17} text-anchor="middle">${clock(seconds)}</text>`)}
      <text x=${(LEFT + WIDTH) / 2} y=${HEIGHT - 4} text-anchor="middle">Minutes of labels learned from</text>
    </svg>`;
}

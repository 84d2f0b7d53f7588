// Tracked objects, whose boxes are given about ten times a second.
import { wrap } from "../../player/sphere.js";

/** {yaw, pitch, width, height}, or null while the object is not tracked. */
export function boxAtFrame({ points }, frame) {
  const next = points.findIndex(([at]) => at >= frame);
  if (next < 0 || frame < points[0][0]) return null;
  const [from, to] = [points[Math.max(next - 1, 0)], points[next]];
  const share = (frame - from[0]) / (to[0] - from[0] || 1);
  const [pitch, width, height] = [2, 3, 4].map((k) => from[k] + share * (to[k] - from[k]));
  return { yaw: wrap(from[1] + share * wrap(to[1] - from[1])), pitch, width, height };
}

export const boxesAt = (tracks, frame) =>
  tracks.flatMap((track, number) => {
    const box = boxAtFrame(track, frame);
    return box ? [{ ...box, number }] : [];
  });

/** Where a mark points, if anywhere. */
export function directionOf(mark, tracks, frame) {
  if (Array.isArray(mark)) return { yaw: mark[0], pitch: mark[1] };
  return tracks[mark] ? boxAtFrame(tracks[mark], frame) : null;
}

// Directions and views, as in the engine: x points right, y up, and z at the panorama's centre.
// Angles are degrees. A view is {yaw, pitch, roll, fov}, with a horizontal fov.

const RADIANS = Math.PI / 180;

export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
export const wrap = (degrees) => degrees - 360 * Math.floor((degrees + 180) / 360);
export const rounded = (degrees) => Math.round(100 * degrees) / 100;
export const halfWidth = (fov) => Math.tan((fov * RADIANS) / 2);
const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];

/** The view's right, up and forward directions. Positive roll turns the camera clockwise. */
export function axes({ yaw, pitch, roll = 0 }) {
  const [[cy, sy], [cp, sp], [cr, sr]] = [yaw, pitch, roll].map((a) => [Math.cos(a * RADIANS), Math.sin(a * RADIANS)]);
  return [
    [cy * cr + sy * sp * sr, -cp * sr, cy * sp * sr - sy * cr],
    [cy * sr - sy * sp * cr, cp * cr, -sy * sr - cy * sp * cr],
    [cp * sy, sp, cp * cy],
  ];
}

function through([right, up, forward], across, rise, ahead) {
  const [x, y, z] = [0, 1, 2].map((k) => across * right[k] + rise * up[k] + ahead * forward[k]);
  return { yaw: Math.atan2(x, z) / RADIANS, pitch: Math.atan2(y, Math.hypot(x, z)) / RADIANS };
}

/** The direction of a point of a view's picture; `x` and `y` run from -1 to 1, rightward and upward. */
export function directionInView(view, aspect, x, y) {
  const reach = halfWidth(view.fov);
  return through(axes(view), x * reach, (y * reach) / aspect, 1);
}

/** How far right of and above `centre` a direction lies, along the great circle. */
export function offsets(centre, direction) {
  const [x, y, z] = axes(centre).map((axis) => dot(axis, axes(direction)[2]));
  const sideways = Math.hypot(x, y);
  const angle = Math.atan2(sideways, z) / RADIANS;
  return sideways ? [(angle * x) / sideways, (angle * y) / sideways] : [angle, 0];
}

export const separation = (one, other) => Math.hypot(...offsets(one, other));

/** Points round the square from -1 to 1, clockwise from its top left and back to there. */
function round(perSide) {
  return Array.from({ length: 4 * perSide + 1 }, (_, index) => {
    const along = (2 * (index % perSide)) / perSide - 1;
    return [[along, 1], [1, -along], [-along, -1], [-1, along]][Math.floor(index / perSide) % 4];
  });
}

export const viewOutline = (view, aspect) => round(32).map(([x, y]) => directionInView(view, aspect, x, y));

/** A box is {yaw, pitch, width, height}. */
export function boxOutline(box) {
  const frame = axes(box);
  return round(6).map(([x, y]) => {
    const [across, rise] = [(x * box.width * RADIANS) / 2, (y * box.height * RADIANS) / 2];
    const angle = Math.hypot(across, rise) || 1e-9;
    return through(frame, (across * Math.sin(angle)) / angle, (rise * Math.sin(angle)) / angle, Math.cos(angle));
  });
}

/** The box under a direction, or within `slack` degrees of it. Of several, the best centred. */
export function boxAt(boxes, direction, slack = 2) {
  let [best, least] = [undefined, Infinity];
  for (const box of boxes) {
    const [x, y] = offsets(box, direction);
    const inside = Math.abs(x) <= box.width / 2 + slack && Math.abs(y) <= box.height / 2 + slack;
    if (inside && Math.hypot(x, y) < least) [best, least] = [box, Math.hypot(x, y)];
  }
  return best;
}

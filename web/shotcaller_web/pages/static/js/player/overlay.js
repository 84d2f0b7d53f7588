// Lines over an equirectangular picture. They carry on across its seam and over its poles.
import { fitCanvas } from "./monitor.js";
import { boxOutline, clamp, viewOutline, wrap } from "./sphere.js";

export class Overlay {
  /** The canvas lies exactly over the panorama. */
  constructor(canvas) {
    this.canvas = canvas;
    this.pen = canvas.getContext("2d");
  }

  /** Where a pointer event points. A drag past the side comes round from the other. */
  directionOf({ clientX, clientY }) {
    const { left, top, width, height } = this.canvas.getBoundingClientRect();
    return { yaw: wrap((360 * (clientX - left)) / width - 180), pitch: clamp(90 - (180 * (clientY - top)) / height, -90, 90) };
  }

  clear() {
    fitCanvas(this.canvas);
    this.pen.clearRect(0, 0, this.canvas.width, this.canvas.height);
  }

  /** `look` is {colour, width?, dash?}, in CSS pixels. */
  view(view, aspect, look) {
    this.line(viewOutline(view, aspect), look);
  }

  box(box, look) {
    this.line(boxOutline(box), look);
  }

  cross({ yaw, pitch }, look, reach = 3) {
    this.line([{ yaw: yaw - reach, pitch }, { yaw: yaw + reach, pitch }], look);
    this.line([{ yaw, pitch: pitch - reach }, { yaw, pitch: pitch + reach }], look);
  }

  /** Through directions, the short way from each to the next. */
  line(directions, { colour, width = 1.5, dash = [] }) {
    const { pen, canvas } = this;
    const path = new Path2D();
    for (const turn of [-360, 0, 360]) {
      let yaw = wrap(directions[0].yaw) + turn;
      directions.forEach((direction, index) => {
        yaw += wrap(direction.yaw - yaw);
        path[index ? "lineTo" : "moveTo"]((yaw / 360 + 0.5) * canvas.width, (0.5 - direction.pitch / 180) * canvas.height);
      });
    }
    pen.lineJoin = "round";
    pen.setLineDash(dash.map((length) => length * devicePixelRatio));
    // A dark edge keeps the line visible on any footage.
    for (const [style, extra] of [["#0007", 1.5], [colour, 0]]) {
      Object.assign(pen, { strokeStyle: style, lineWidth: (width + extra) * devicePixelRatio });
      pen.stroke(path);
    }
  }
}

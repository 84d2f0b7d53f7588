// Drawing panes with WebGL as the renderer does: a view of a sphere, a crop, or a whole picture.
import { axes, clamp, halfWidth } from "./sphere.js";

const CORNERS = `#version 300 es
out vec2 point;
void main() {
  point = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0 - 1.0;
  gl_Position = vec4(point, 0, 1);
}`;
// On a sphere, \`place\` takes a point of the pane to a ray; on a flat picture, to a place in it.
const PIXELS = `#version 300 es
precision highp float;
uniform sampler2D picture;
uniform mat3 place;
uniform bool sphere;
in vec2 point;
out vec4 colour;
const float PI = 3.14159265359;
void main() {
  vec3 at = place * vec3(point, 1);
  if (sphere) at.xy = 0.5 + vec2(atan(at.x, at.z) / 2.0, -atan(at.y, length(at.xz))) / PI;
  colour = vec4(textureLod(picture, at.xy, 0.0).rgb, 1);
}`;

/** Match a canvas's pixels to its size on the screen. */
export function fitCanvas(canvas) {
  const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((side) => Math.round(side * devicePixelRatio) || 1);
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
}

export class Monitor {
  #gl;
  #uniforms;
  #textures;
  #last = [];

  constructor(canvas) {
    this.canvas = canvas;
    this.#gl = canvas.getContext("webgl2", { alpha: false, antialias: false, depth: false, preserveDrawingBuffer: true });
    if (!this.#gl) throw new Error("The preview needs WebGL 2, which this browser has turned off.");
    canvas.addEventListener("webglcontextlost", (event) => event.preventDefault());
    canvas.addEventListener("webglcontextrestored", () => (this.#prepare(), this.draw(...this.#last)));
    this.#prepare();
  }

  /**
   * Each layer is {clock, view?, crop?, area?}: a `VideoClock`, and a pane's values in this frame.
   * A sphere's video is equirectangular. `aspect` is the output's, where the canvas only comes close.
   */
  draw(layers = [], aspect = this.canvas.clientWidth / this.canvas.clientHeight) {
    const [gl, canvas] = [this.#gl, this.canvas];
    this.#last = [layers, aspect];
    fitCanvas(canvas);
    gl.clear(gl.COLOR_BUFFER_BIT);
    for (const layer of layers.filter(({ clock }) => clock.frame !== null && clock.video.videoWidth)) {
      const { videoWidth, videoHeight } = layer.clock.video;
      const [left, top, width, height] = rectangle(layer, aspect, videoWidth / videoHeight);
      const [x, y] = [Math.round(left * canvas.width), Math.round((1 - top - height) * canvas.height)];
      gl.viewport(x, y, Math.round((left + width) * canvas.width) - x, Math.round((1 - top) * canvas.height) - y);
      this.#bind(layer.clock);
      gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_S, layer.view ? gl.REPEAT : gl.CLAMP_TO_EDGE);
      gl.uniform1i(this.#uniforms.sphere, Boolean(layer.view));
      gl.uniformMatrix3fv(this.#uniforms.place, false, placing(layer, (aspect * width) / height, videoWidth / videoHeight));
      gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);
    }
  }

  #prepare() {
    const gl = this.#gl;
    const program = gl.createProgram();
    for (const [type, text] of [[gl.VERTEX_SHADER, CORNERS], [gl.FRAGMENT_SHADER, PIXELS]]) {
      const shader = gl.createShader(type);
      gl.shaderSource(shader, text);
      gl.compileShader(shader);
      gl.attachShader(program, shader);
    }
    gl.linkProgram(program);
    gl.useProgram(program);
    this.#uniforms = { place: gl.getUniformLocation(program, "place"), sphere: gl.getUniformLocation(program, "sphere") };
    this.#textures = new WeakMap();
  }

  #bind(clock) {
    const gl = this.#gl;
    if (!this.#textures.has(clock)) this.#textures.set(clock, { texture: gl.createTexture() });
    const held = this.#textures.get(clock);
    gl.bindTexture(gl.TEXTURE_2D, held.texture);
    if (held.pictures === clock.pictures) return;
    held.pictures = clock.pictures;
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_T, gl.CLAMP_TO_EDGE);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, clock.video);
  }
}

/** Left, top, width and height, in fractions of the output. A whole flat picture keeps its shape. */
function rectangle({ area, view, crop }, aspect, pictureAspect) {
  const { left = 0, top = 0, right = 1, bottom = 1 } = area ?? {};
  const [width, height] = [right - left, bottom - top];
  const fill = pictureAspect / ((aspect * width) / height);
  if (view || crop || Math.min(fill, 1 / fill) >= 0.99) return [left, top, width, height];
  const [across, down] = [width * Math.min(fill, 1), height * Math.min(1 / fill, 1)];
  return [left + (width - across) / 2, top + (height - down) / 2, across, down];
}

function placing({ view, crop }, aspect, pictureAspect) {
  if (view) {
    const scales = [halfWidth(view.fov), halfWidth(view.fov) / aspect, 1];
    return axes(view).flatMap((axis, k) => axis.map((part) => part * scales[k]));
  }
  const wanted = crop ? [crop.width, (crop.width * pictureAspect) / aspect] : [1, 1];
  const [across, down] = wanted.map((side) => side / Math.max(...wanted, 1) / 2);
  return [across, 0, 0, 0, -down, 0, clamp(crop?.x ?? 0, across, 1 - across), clamp(crop?.y ?? 0, down, 1 - down), 1];
}

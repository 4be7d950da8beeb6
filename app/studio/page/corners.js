// The four handles that say where the canvas lies in a photograph. Corners are shares of its sides.

import { element, placed, shape } from "./dom.js";
import { ARROWS } from "./gestures.js";
import { FILLING } from "./overlay.js";
import { pointerIn, polygonPoints } from "./projection.js";

const NAMES = ["Top left", "Top right", "Bottom right", "Bottom left"];
const STEP = 0.002;
const LONG_STEP = 0.02; // with Shift
const KEY_PAUSE_MS = 500;

export class Corners {
  #pause;
  #isMoving = false;

  /** `onMoved` is called once a handle comes to rest. */
  constructor(frame, onMoved) {
    Object.assign(this, { frame, onMoved });
    this.outline = shape("polygon", { class: "canvas" });
    this.handles = NAMES.map((name, number) => this.#handle(name, number));
    frame.append(shape("svg", { class: "outlines", "aria-hidden": true, ...FILLING }, this.outline), ...this.handles);
  }

  show(corners) {
    this.corners = corners;
    this.outline.setAttribute("points", polygonPoints(corners));
    this.handles.forEach((handle, number) => placed(handle, corners[number]));
  }

  /** End the move that is under way, if there is one. */
  rest() {
    if (this.#isMoving) this.onMoved(this.corners);
    this.#isMoving = false;
  }

  #handle(name, number) {
    const handle = element("button", {
      type: "button",
      class: "corner",
      "aria-label": `${name} corner; arrows move it`,
    });
    handle.addEventListener("pointerdown", (event) => handle.setPointerCapture(event.pointerId));
    handle.addEventListener("pointermove", (event) => {
      if (handle.hasPointerCapture(event.pointerId)) this.#move(number, pointerIn(this.frame, event));
    });
    handle.addEventListener("lostpointercapture", () => this.rest());
    handle.addEventListener("keydown", (event) => this.#keyed(number, event));
    return handle;
  }

  #keyed(number, event) {
    const direction = ARROWS[event.key];
    if (!direction) return;
    event.preventDefault();
    this.#move(
      number,
      this.corners[number].map((share, axis) => share + direction[axis] * (event.shiftKey ? LONG_STEP : STEP)),
    );
    clearTimeout(this.#pause);
    this.#pause = setTimeout(() => this.rest(), KEY_PAUSE_MS);
  }

  #move(number, point) {
    this.#isMoving = true;
    this.show(
      this.corners.with(
        number,
        point.map((share) => Math.min(Math.max(share, 0), 1)),
      ),
    );
  }
}

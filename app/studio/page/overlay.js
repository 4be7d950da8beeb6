// What lies over a picture or a photograph: the parts to click, and names, orders, violations and doubts.

import { element, percent, placed, shape } from "./dom.js";
import { pointerIn, polygonPoints, projection } from "./projection.js";

export class Overlay {
  focused = 0; // the number of the part that Tab stops at

  constructor(frame) {
    this.frame = frame;
    const label =
      "Parts of the picture. Arrows go from part to part, Enter uses the tool, and Shift with an arrow moves a line.";
    this.parts = shape("svg", { class: "parts", role: "group", "aria-label": label, ...FILLING });
    this.outlines = shape("svg", { class: "outlines", "aria-hidden": true, ...FILLING });
    this.marks = element("div", { class: "marks", "aria-hidden": true });
    frame.addEventListener(
      "focusin",
      ({ target }) => target.dataset.number && this.stopAt(Number(target.dataset.number)),
    );
    frame.append(this.parts, this.outlines, this.marks);
  }

  show(view, corners, doubts) {
    const hadFocus = this.parts.contains(document.activeElement);
    this.view = view;
    this.projection = projection(view.canvas, corners);
    this.parts.replaceChildren(...view.parts.map((part, number) => this.#part(part, number)));
    this.outlines.replaceChildren(
      ...doubts.map(({ box }) => shape("polygon", { class: "doubt", points: this.#points(box) })),
    );
    this.marks.replaceChildren(
      ...view.names.map(({ name, axis, at }) => this.#mark(`name axis-${axis}`, axis ? [0, at] : [at, 0], name)),
      ...view.parts.filter(isColored).map(({ box, color }) => this.#dot(box, color)),
      ...view.orders.map(({ point, order }) => this.#mark("order", point, `${order}`)),
      ...doubts.map(({ box, confidence }) => this.#mark("confidence", middle(box), percent(confidence))),
      ...view.problems.map(({ point }) => this.#mark("violation", point)),
    );
    this.stopAt(Math.min(this.focused, view.parts.length - 1), hadFocus);
  }

  clear() {
    this.view = null;
    for (const layer of [this.parts, this.outlines, this.marks]) layer.replaceChildren();
  }

  /** Give a class to the parts whose statements are on these lines, and to no others. */
  flag(name, lines) {
    this.view?.parts.forEach(({ line }, number) =>
      this.parts.children[number].classList.toggle(name, lines.includes(line)),
    );
  }

  stopAt(number, takeFocus) {
    this.parts.children[this.focused]?.setAttribute("tabindex", -1);
    this.focused = Math.max(number, 0);
    this.parts.children[this.focused]?.setAttribute("tabindex", 0);
    if (takeFocus) this.parts.children[this.focused]?.focus({ preventScroll: true });
  }

  /** Where a pointer is, in the canvas's units. */
  pointOf(event) {
    return this.projection.toCanvas(pointerIn(this.frame, event));
  }

  #part({ kind, axis, box, label }, number) {
    const look = kind === "segment" ? `segment axis-${axis}` : kind;
    const attributes = { class: look, points: this.#points(box), role: "button", "aria-label": label };
    return shape("polygon", { ...attributes, tabindex: -1, "data-number": number });
  }

  #dot(box, color) {
    const dot = this.#mark("dot", middle(box));
    dot.dataset.color = color;
    return dot;
  }

  #mark(look, point, text) {
    return placed(element("span", { class: look }, text), this.projection.toFrame(point));
  }

  #points([left, top, right, bottom]) {
    return polygonPoints(
      [
        [left, top],
        [right, top],
        [right, bottom],
        [left, bottom],
      ].map(this.projection.toFrame),
    );
  }
}

export const FILLING = { viewBox: "0 0 100 100", preserveAspectRatio: "none" };

export function middle([left, top, right, bottom]) {
  return [(left + right) / 2, (top + bottom) / 2];
}

function isColored({ color }) {
  return color && color !== "white";
}

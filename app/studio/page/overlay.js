// What lies over a picture or a photograph: the parts to click, and names, orders, violations and doubts.

import { element, percent, placed, shape } from "./dom.js";
import { pointerIn, polygonPoints, projection, WHOLE_FRAME } from "./projection.js";

export class Overlay {
  focused = 0; // the number of the part that Tab stops at

  constructor(frame) {
    this.frame = frame;
    const label =
      "Parts of the picture. Arrows go from part to part, Enter uses the tool, and Shift with an arrow moves a line.";
    this.parts = shape("svg", { class: "parts", role: "group", "aria-label": label, ...FILLING });
    this.outlines = shape("svg", { class: "outlines", "aria-hidden": true, ...FILLING });
    this.marks = element("div", { class: "marks", "aria-hidden": true });
    this.heat = shape("svg", { class: "heat", "aria-hidden": true, ...FILLING });
    this.covers = shape("svg", { class: "outlines covers", "aria-hidden": true, ...FILLING });
    this.ranks = element("div", { class: "marks", "aria-hidden": true });
    frame.addEventListener(
      "focusin",
      ({ target }) => target.dataset.number && this.stopAt(Number(target.dataset.number)),
    );
    frame.append(this.heat, this.parts, this.covers, this.outlines, this.marks, this.ranks);
  }

  show(view, corners) {
    const { doubts } = view;
    const hadFocus = this.parts.contains(document.activeElement);
    this.view = view;
    this.projection = projection(view.canvas, corners);
    this.frame.classList.toggle("lozenge", view.lozenge);
    this.parts.replaceChildren(...view.parts.map((part, number) => this.#part(part, number)));
    this.outlines.replaceChildren(
      ...doubts.map((doubt) => shape("polygon", { class: "doubt", points: this.#points(doubt) })),
    );
    this.marks.replaceChildren(
      ...view.names.map((point) => this.#mark(`name axis-${point.axis}`, onEdge(point, view), point.name)),
      ...view.parts.filter(isColored).map((part) => this.#dot(part)),
      ...view.orders.map(({ point, order }) => this.#mark("order", point, `${order}`)),
      ...doubts.map((doubt) => this.#mark("confidence", middle(doubt), percent(doubt.confidence))),
      ...view.problems.map(({ point }) => this.#mark("violation", point)),
    );
    this.stopAt(Math.min(this.focused, view.parts.length - 1), hadFocus);
  }

  /** The boxes are in shares of the canvas, which has these corners. */
  showHidden(boxes, corners) {
    const { toFrame } = projection([1, 1], corners);
    const covers = boxes.map((box) => shape("polygon", { points: polygonPoints(outlineOf({ box }).map(toFrame)) }));
    this.covers.replaceChildren(...covers);
  }

  showDraggedOut(box) {
    this.covers.querySelector(".dragged")?.remove();
    if (box) this.covers.append(shape("polygon", { class: "dragged", points: this.#points({ box }) }));
  }

  /** Areas lie under lines, lines under their ends, and the rarer over the commoner. The listed are numbered. */
  showSurprises(parts, listed) {
    const flatness = ({ box }) => (box[0] === box[2]) + (box[1] === box[3]);
    const heated = (part) => {
      const made = shape("polygon", { class: ["area", "line", "end"][flatness(part)], points: this.#points(part) });
      made.style.setProperty("--rarity", percent(part.rarity));
      return made;
    };
    const ranked = ({ box }, number) => {
      const mark = this.#mark("rank", middle({ box }), `${number + 1}`);
      mark.style.setProperty("--before", listed.slice(0, number).filter((other) => `${other.box}` === `${box}`).length);
      return mark;
    };
    const shown = parts.filter((part) => part.rarity || flatness(part) < 2);
    shown.sort((one, other) => flatness(one) - flatness(other) || one.rarity - other.rarity);
    this.heat.replaceChildren(...shown.map(heated));
    this.ranks.replaceChildren(...listed.flatMap((each, number) => (each.box ? ranked(each, number) : [])));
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

  #part(part, number) {
    const { kind, axis, color, label } = part;
    const look = kind === "segment" ? `segment axis-${axis} ${color && "colored"}` : kind;
    const attributes = { class: look, points: this.#points(part), role: "button", "aria-label": label };
    return shape("polygon", { ...attributes, tabindex: -1, "data-number": number });
  }

  #dot(part) {
    const dot = this.#mark("dot", middle(part));
    dot.dataset.color = part.color;
    return dot;
  }

  #mark(look, point, text) {
    return placed(element("span", { class: look }, text), this.projection.toFrame(point));
  }

  #points(part) {
    return polygonPoints(outlineOf(part).map(this.projection.toFrame));
  }
}

export const FILLING = { viewBox: "0 0 100 100", preserveAspectRatio: "none" };

/** A part of a lozenge has an `outline`, which is what shows of its box. */
function outlineOf({ outline, box: [left, top, right, bottom] }) {
  return outline ?? WHOLE_FRAME.map(([x, y]) => [x ? right : left, y ? bottom : top]);
}

export function middle(part) {
  const points = outlineOf(part);
  return [0, 1].map((axis) => points.reduce((sum, point) => sum + point[axis], 0) / points.length);
}

/** Where a grid point meets the canvas's top or left edge. */
function onEdge({ axis, at }, { canvas, lozenge }) {
  const along = lozenge ? Math.abs(at / canvas[axis] - 0.5) * canvas[1 - axis] : 0;
  return axis ? [along, at] : [at, along];
}

function isColored({ color }) {
  return color && color !== "white";
}

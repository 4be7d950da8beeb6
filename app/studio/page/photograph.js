// The photograph on the wall, turned as its work is, with the four handles on its canvas.
//
// A photograph is { key, name, size }, and its key comes from its content. Outside this file, corners are shares of its
// sides as it was taken, however it is shown.

import { Corners } from "./corners.js";
import { projection } from "./projection.js";
import { ask } from "./server.js";

const TIPS = [
  [0.5, 0],
  [1, 0.5],
  [0.5, 1],
  [0, 0.5],
];

export class Photograph {
  #files = new Map(); // by key: those that were dropped here, for a studio that has lost them
  #shownKey = null;
  #turns = 0;

  constructor(section, onMoved) {
    Object.assign(this, { section, frame: section.querySelector(".frame") });
    this.corners = new Corners(this.frame, (corners) => onMoved(turned(corners, 4 - this.#turns)));
  }

  async upload(file) {
    const answer = await ask("upload", file);
    if (answer.key) this.#files.set(answer.key, file);
    if (this.frame.hidden) this.#shownKey = null;
    return answer;
  }

  /** A question about a photograph. The file goes first, if the studio has lost it. */
  async ask(question, details) {
    const file = this.#files.get(details.key);
    if (file && !(await ask("holds", { key: details.key })).held) await ask("upload", file);
    return ask(question, details);
  }

  /** `turns` counts quarter turns, clockwise. */
  show({ photograph, corners, lozenge, turns = 0 }) {
    this.#turns = turns;
    if (photograph?.key !== this.#shownKey) this.#load(photograph);
    if (!photograph) return;
    const [width, height] = turns % 2 ? photograph.size.toReversed() : photograph.size;
    this.frame.style.setProperty("--aspect", width / height);
    this.frame.style.setProperty("--turns", turns);
    this.frame.classList.toggle("sideways", turns % 2 === 1);
    this.corners.show(turned(handlesOf(corners, lozenge), turns));
  }

  async #load(photograph) {
    const key = (this.#shownKey = photograph?.key);
    const { blob, offline } = photograph ? await this.ask("preview", { key }) : {};
    if (key !== this.#shownKey) return;
    if (offline) this.#shownKey = null;
    const [image, invitation] = [this.frame.querySelector("img"), this.section.querySelector(".invitation")];
    [this.frame.hidden, invitation.hidden] = [!blob, Boolean(blob)];
    invitation.firstElementChild.textContent = photograph
      ? `Drop ${photograph.name} here again, to see it under your text.`
      : "Drop a photograph of a painting here.";
    if (!blob) return;
    URL.revokeObjectURL(image.src);
    image.src = URL.createObjectURL(blob);
  }
}

/** A lozenge is held by its tips. Its corners are those of the rectangle round it, and may lie outside the picture. */
export function handlesOf(corners, lozenge) {
  return lozenge ? TIPS.map(projection([1, 1], corners).toFrame) : corners;
}

/** Where points of a frame lie once it is turned. */
export function turned(points, turns) {
  return turns ? turned(points.map(([x, y]) => [1 - y, x]), turns - 1) : points;
}

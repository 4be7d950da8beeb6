// Works hung in a grid, in as many columns as shows them largest.

import { button, element, svgAddress } from "./dom.js";

const PLACES = 24;

export class Gallery {
  #aspect = 1; // of the middling work

  constructor(root, onPick) {
    Object.assign(this, { root, onPick });
    new ResizeObserver(() => this.#arrange()).observe(root);
  }

  /** `first` is the first work's number in its run. */
  hang(works, first) {
    const aspects = works.map(({ canvas: [width, height] }) => width / height);
    const hung = works.map((work, place) => {
      const picture = element("img", { src: svgAddress(work.svg), alt: "" });
      const frame = button({ "aria-label": `Work ${first + place + 1}` }, () => this.#pick(frame, work), picture);
      frame.style.setProperty("--aspect", aspects[place]);
      return frame;
    });
    this.#aspect = aspects.sort((one, other) => one - other)[works.length >> 1];
    this.root.replaceChildren(...hung);
    this.#arrange();
    this.#pick(hung[0], works[0]);
  }

  #pick(frame, work) {
    for (const other of this.root.children) other.ariaPressed = other === frame;
    this.onPick(work);
  }

  #arrange() {
    const { offsetWidth, offsetHeight } = this.root;
    const gap = parseFloat(getComputedStyle(this.root).rowGap);
    const rowsOf = (columns) => Math.ceil(PLACES / columns);
    const workWidth = (columns) =>
      Math.min(offsetWidth / columns - gap, this.#aspect * (offsetHeight / rowsOf(columns) - gap));
    const columns = [2, 3, 4, 5, 6, 8, 12].reduce((best, other) => (workWidth(other) > workWidth(best) ? other : best));
    this.root.style.setProperty("--columns", columns);
    this.root.style.setProperty("--rows", rowsOf(columns));
  }
}

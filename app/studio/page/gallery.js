// Works hung in a grid, in as many columns as shows them largest.

import { button, element, percent, svgAddress } from "./dom.js";

export const PLACES = 24;

export class Gallery {
  #aspect = 1; // of the middling work

  constructor(root, onPick) {
    Object.assign(this, { root, onPick });
    new ResizeObserver(() => this.#arrange()).observe(root);
  }

  /** `labelOf` names the work in each place, and the one in `picked` is picked. */
  hang(works, labelOf, picked) {
    const aspects = works.map(({ canvas: [width, height] }) => width / height);
    const hung = works.map((work, place) => {
      const picture = element("img", { src: svgAddress(work.svg), alt: "" });
      const frame = button({ "aria-label": labelOf(place), title: work.id }, () => this.#pick(place), picture);
      if (work.chance) frame.append(element("small", {}, inWords(Number(work.chance))));
      frame.classList.toggle("lozenge", work.lozenge);
      frame.style.setProperty("--aspect", aspects[place]);
      return frame;
    });
    this.#aspect = aspects.sort((one, other) => one - other)[works.length >> 1];
    this.root.replaceChildren(...hung);
    this.#arrange();
    this.#pick(picked);
  }

  /** Give a class to the places whose flag is true. */
  flag(name, flags) {
    flags.forEach((flag, place) => this.root.children[place].classList.toggle(name, flag));
  }

  #pick(place) {
    [...this.root.children].forEach((frame, other) => (frame.ariaPressed = other === place));
    this.onPick(place);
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

function inWords(chance) {
  return chance < 0.001 ? "< 0.1%" : chance > 0.99 ? "> 99%" : percent(chance);
}

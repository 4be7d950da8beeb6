// The list of a reading's open doubts. They are stored in its text, and the server says which still stand.

import { button, element, percent, sentence } from "./dom.js";

const POINTING = { pointerenter: true, focusin: true, pointerleave: false, focusout: false };

export class Doubts {
  constructor(section, bench) {
    Object.assign(this, { bench, root: section.querySelector(".doubts") });
  }

  show(doubts) {
    const { root } = this;
    const hadFocus = root.contains(document.activeElement);
    root.hidden = !doubts.length;
    root.querySelector("ul").replaceChildren(...doubts.map((doubt, number) => this.#listed(doubt, number)));
    if (hadFocus) root.querySelector("button")?.focus();
  }

  #listed({ key, message, confidence }, number) {
    const { bench } = this;
    const settle = () => bench.edit(() => ["settle", { key }]);
    const settled = button({ "aria-label": `Settled: ${message}`, title: "Settled" }, settle, "✓");
    const item = element("li", {}, element("b", {}, percent(confidence)), element("p", {}, sentence(message)), settled);
    for (const [event, pointed] of Object.entries(POINTING)) {
      item.addEventListener(event, () => bench.overlay.outlines.children[number]?.classList.toggle("pointed", pointed));
    }
    return item;
  }
}

// How surprising each part of a work is: a map over its picture, and the rarest choices in words.

import { element, sentence } from "./dom.js";
import { ask, latestOnly } from "./server.js";

export class Surprises {
  #work;

  constructor(section, overlay) {
    Object.assign(this, { overlay, root: section.querySelector(".surprises") });
    this.toggle = section.querySelector(".surprising input");
    this.toggle.addEventListener("change", () => this.show(this.#work));
  }

  show(work) {
    this.#work = work;
    this.root.hidden = !this.toggle.checked;
    if (work && this.toggle.checked) this.#fetch(work);
    else this.overlay.showSurprises([], []);
  }

  #fetch = latestOnly(async (work) => {
    const { parts = [], listed = [], style, problems } = await ask("surprises", work);
    if (work !== this.#work || !this.toggle.checked) return;
    const key = listed.length ? "The redder, the rarer" : "Nothing here is rare";
    this.overlay.showSurprises(parts, listed);
    this.root.querySelector("ol").replaceChildren(...listed.map(({ label }) => element("li", {}, sentence(label))));
    this.root.querySelector("p").textContent = sentence(style ? `${key} in “${style}”.` : problems[0].message);
  });
}

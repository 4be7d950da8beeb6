// A work's score and measures.

import { element, percent, sentence } from "./dom.js";
import { ask, latestOnly } from "./server.js";

const PAUSE_MS = 150;

export class Facts {
  #pause;

  constructor(root, colors) {
    Object.assign(this, { root, colors, brief: root.classList.contains("brief") });
    this.all = element("details", {}, element("summary", {}, "All measures"), element("dl"));
  }

  /** The facts wait for a pause, so that they take no time from the picture. */
  show(work) {
    clearTimeout(this.#pause);
    this.#pause = setTimeout(() => this.#fetch(work), PAUSE_MS);
  }

  #fetch = latestOnly(async (work) => {
    const { measures, verdict, caveat, unjudged } = await ask("facts", work);
    if (!measures) return this.root.replaceChildren();
    this.all.lastChild.replaceChildren(
      ...terms(Object.entries(measures).filter(([, value]) => typeof value === "number")),
    );
    const score = verdict ? this.#score(verdict, caveat) : [element("p", {}, `No score: ${unjudged}.`)];
    this.root.replaceChildren(...score, ...(this.brief && verdict ? [] : this.#measures(measures)));
  });

  #score(verdict, caveat) {
    const meter = element("div", { class: "meter" }, element("i"));
    meter.style.setProperty("--share", verdict.score);
    const standing = `Above ${percent(verdict.rank)} of the paintings in the style “${verdict.style}”.`;
    const date = verdict.begun && verdict.score >= 0.5 ? ` Likely begun in ${verdict.begun}.` : "";
    const reasons = ["for", "against"].flatMap((side) =>
      verdict[side].map((reason) => element("li", { class: side }, sentence(reason))),
    );
    return [
      element("h2", { title: caveat }, "Score", element("output", { "aria-label": "Score" }, verdict.score.toFixed(2))),
      meter,
      element("p", { class: "faint" }, standing + date),
      ...(this.brief ? [] : [element("ul", { class: "reasons" }, ...reasons)]),
    ];
  }

  #measures(measures) {
    const orders = Object.keys(measures)
      .filter((name) => /^order_\d/.test(name))
      .map((name) => measures[name]);
    const shown = this.colors.filter((color) => measures[`share_${color}`]);
    const shares = shown.map((color) => element("i", { "data-color": color }));
    shares.forEach((share, i) => (share.style.flexGrow = 100 * measures[`share_${shown[i]}`]));
    const rows = [
      ["System", measures.system],
      ["Vertical, horizontal", `${measures.vertical}, ${measures.horizontal}`],
      ["Lines by order", orders.slice(0, orders.findLastIndex(Boolean) + 1).join(", ")],
      ["Cells", measures.cells],
      ["Balance", measures.balance],
      ...shown.map((color) => [sentence(color), percent(measures[`share_${color}`])]),
    ];
    const bar = element("div", { class: "shares" }, ...shares);
    return [element("h2", {}, "Measures"), bar, element("dl", {}, ...terms(rows)), this.all];
  }
}

function terms(rows) {
  const written = (value) => (typeof value === "number" ? `${Number(value.toFixed(3))}` : (value ?? "none"));
  return rows.flatMap(([name, value]) => [element("dt", {}, name), element("dd", {}, written(value))]);
}

// Validate: a photograph, with what was read from it laid over it.
//
// The desk's state also holds the `photograph` { key, name, size }, the canvas's `corners` and the open `doubts`,
// so that Undo takes back a new reading whole.

import { Corners } from "./corners.js";
import { Desk } from "./desk.js";
import { button, element, percent, sentence } from "./dom.js";
import { notify, reported } from "./notices.js";
import { middle } from "./overlay.js";
import { WHOLE_FRAME } from "./projection.js";
import { ask, failure, latestOnly } from "./server.js";
import { Workbench } from "./workbench.js";

export class Validate {
  #shownKey = null;

  constructor(section, studio) {
    Object.assign(this, {
      section,
      studio,
      frame: section.querySelector(".frame"),
      form: section.querySelector(".reading"),
    });
    const placeholder = "What is read from the photograph is written here.";
    this.desk = new Desk(section, { file: studio.file, label: "Extracted text", placeholder, text: "" });
    this.bench = new Workbench(
      section,
      studio,
      this.desk,
      () => this.#showReading(),
      (touched) => this.#settledBy(touched),
    );
    this.corners = new Corners(this.frame, (corners) => this.#read({ corners }));
    this.desk.addEventListener("change", () => this.#showState());
    this.#offerControls();
  }

  enter() {
    this.#showState();
    this.bench.refresh();
  }

  async take(file) {
    const limit = this.studio.maxPhotographBytes;
    this.section.ariaBusy = true;
    const answer =
      file.size > limit ? failure(`this file is too large; the limit is ${limit / 1e6} MB`) : await ask("upload", file);
    this.section.ariaBusy = false;
    if (reported(answer)) return;
    this.form.reset();
    await this.#read({ photograph: { ...answer, name: file.name }, corners: null, force: false });
  }

  #offerControls() {
    const { form, section } = this;
    const { file } = form.elements;
    for (const choose of section.querySelectorAll(".choose")) choose.addEventListener("click", () => file.click());
    form.addEventListener("submit", (event) => event.preventDefault());
    form.addEventListener("change", (event) =>
      event.target === file ? file.files[0] && this.take(file.files[0]) : this.#read({}),
    );
    form.querySelector(".force").addEventListener("click", () => this.#read({ force: true }));
    form.querySelector(".turn").addEventListener("click", () => {
      const { corners } = this.desk.state;
      this.#read({ corners: [corners[3], ...corners.slice(0, 3)] });
    });
  }

  #read = latestOnly(async (changes) => {
    const { photograph, corners, force } = { ...this.desk.state, ...changes };
    if (!photograph) return;
    const { key, name, size } = photograph;
    const { canvas, linesOnly } = this.form.elements;
    const inPixels = corners?.map(([x, y]) => [x * size[0], y * size[1]]);
    this.section.ariaBusy = true;
    const options = { corners: inPixels, canvas: canvas.value.trim() || null, lines_only: linesOnly.checked, force };
    const answer = await ask("extract", { key, name, ...options });
    this.section.ariaBusy = false;
    if (reported(answer)) return this.#showState();
    const { text = "", doubts = [], refusal = null } = answer;
    const found = answer.corners?.map(([x, y]) => [x / size[0], y / size[1]]) ?? corners ?? WHOLE_FRAME;
    if (this.desk.text !== (this.desk.state.read ?? ""))
      notify("It was read afresh. Undo gives your corrections back.");
    this.desk.open({ text, read: text, photograph, corners: found, force, doubts, refusal });
  });

  #showState() {
    const { photograph, corners, refusal, text } = this.desk.state;
    const note = this.form.querySelector(".refusal");
    note.hidden = !refusal;
    note.firstElementChild.textContent = refusal ? `${sentence(refusal)}.` : "";
    this.form.querySelector(".turn").disabled = !photograph;
    this.section.classList.toggle("unread", !text.trim());
    if (photograph) this.corners.show(corners);
    if (photograph?.key !== this.#shownKey) this.#showPhotograph(photograph);
  }

  async #showPhotograph(photograph) {
    const key = (this.#shownKey = photograph?.key);
    const answer = photograph ? await ask("preview", { key }) : {};
    if (key !== this.#shownKey) return;
    const image = this.frame.querySelector("img");
    this.frame.hidden = !answer.blob;
    this.section.querySelector(".invitation").hidden = Boolean(answer.blob);
    if (reported(answer) || !photograph) return;
    URL.revokeObjectURL(image.src);
    image.src = URL.createObjectURL(answer.blob);
    this.frame.style.setProperty("--aspect", photograph.size[0] / photograph.size[1]);
  }

  #showReading() {
    const { corners = WHOLE_FRAME, doubts = [] } = this.desk.state;
    const list = this.section.querySelector(".doubts");
    const hadFocus = list.contains(document.activeElement);
    this.bench.overlay.show(this.bench.view, corners, doubts);
    list.hidden = !doubts.length;
    list.querySelector("ul").replaceChildren(...doubts.map((doubt, number) => this.#listed(doubt, number)));
    if (hadFocus) list.querySelector("button")?.focus();
  }

  /** A correction settles the doubts about what it corrects. */
  #settledBy({ about, box: [left, top, right, bottom] }) {
    const isInside = ([x, y]) => left <= x && x <= right && top <= y && y <= bottom;
    return { doubts: this.desk.state.doubts?.filter((doubt) => doubt.about !== about || !isInside(middle(doubt.box))) };
  }

  #listed({ message, confidence }, number) {
    const settle = () => this.desk.change({ doubts: this.desk.state.doubts.toSpliced(number, 1) });
    const settled = button({ "aria-label": `Settled: ${message}`, title: "Settled" }, settle, "✓");
    const item = element("li", {}, element("b", {}, percent(confidence)), element("p", {}, sentence(message)), settled);
    for (const [event, pointed] of Object.entries({
      pointerenter: true,
      focusin: true,
      pointerleave: false,
      focusout: false,
    })) {
      item.addEventListener(event, () =>
        this.bench.overlay.outlines.children[number]?.classList.toggle("pointed", pointed),
      );
    }
    return item;
  }
}

// Validate: a photograph, with what was read from it laid over it.
//
// The desk's state also holds the `photograph` { key, name, size }, the canvas's `corners`, the form's `settings` and
// the open `doubts`, so that Undo takes back a new reading whole. An attempt that is `refused` is held beside them.

import { Corners } from "./corners.js";
import { Desk } from "./desk.js";
import { button, element, percent, sentence } from "./dom.js";
import { choose, notify, reported } from "./notices.js";
import { middle } from "./overlay.js";
import { WHOLE_FRAME } from "./projection.js";
import { ask, failure } from "./server.js";
import { Workbench } from "./workbench.js";

const NO_SETTINGS = { canvas: "", linesOnly: false };

export class Validate {
  #shownKey = null;
  #shownSettings = NO_SETTINGS;

  constructor(section, studio) {
    Object.assign(this, {
      section,
      studio,
      frame: section.querySelector(".frame"),
      form: section.querySelector(".reading"),
    });
    const placeholder = "What is read from the photograph is written here.";
    const commit = () => this.#commit();
    this.desk = new Desk(section, { file: studio.file, label: "Extracted text", placeholder, text: "", commit });
    this.bench = new Workbench(
      section,
      studio,
      this.desk,
      () => this.#showReading(),
      (touched) => this.#settledBy(touched),
    );
    this.corners = new Corners(this.frame, (corners) => this.desk.inTurn(() => this.#read({ corners })));
    this.desk.addEventListener("change", () => this.#showState());
    this.#offerControls();
  }

  enter() {
    this.#showState();
    this.bench.refresh();
  }

  take(file) {
    const limit = this.studio.maxPhotographBytes;
    const tooLarge = failure(`this file is too large; the limit is ${limit / 1e6} MB`);
    this.desk.inTurn(async () => {
      const answer = file.size > limit ? tooLarge : await this.#ask("upload", file);
      if (reported(answer)) return;
      this.form.elements.file.value = "";
      this.#showSettings(NO_SETTINGS);
      await this.#read({ photograph: { ...answer, name: file.name }, corners: null, force: false });
    });
  }

  /** The photograph that is shown, and how it was to be read. */
  get #attempt() {
    return this.desk.state.refused ?? this.desk.state;
  }

  get #settings() {
    const { canvas, linesOnly } = this.form.elements;
    return { canvas: canvas.value.trim(), linesOnly: linesOnly.checked };
  }

  #offerControls() {
    const { desk, form, section } = this;
    const { file } = form.elements;
    const onClick = (selector, job) => form.querySelector(selector).addEventListener("click", () => desk.inTurn(job));
    for (const chooser of section.querySelectorAll(".choose")) chooser.addEventListener("click", () => file.click());
    form.addEventListener("submit", (event) => event.preventDefault());
    form.addEventListener("change", (event) =>
      event.target === file ? file.files[0] && this.take(file.files[0]) : desk.inTurn(() => this.#applySettings()),
    );
    onClick(".force", () => this.#read({ force: true }));
    onClick(".back", () => desk.change({ refused: null }));
    onClick(".turn", () => {
      const { corners } = this.#attempt;
      return this.#read({ corners: [corners[3], ...corners.slice(0, 3)] });
    });
  }

  /** A size that is typed and a corner that is moving count as given. */
  #commit() {
    const { desk } = this;
    const { text, read = "", origin } = desk.state;
    const goOn = (question) => choose(question, { without: "Go on without them" });
    this.corners.rest();
    return desk.inTurn(async () => {
      await this.#applySettings();
      if (text !== read && origin !== desk.state.origin)
        return goOn("The photograph was read afresh, without your corrections. Undo gives them back.");
      if (desk.text.trim() && !this.#formAgreesWith(desk.state))
        return goOn("The photograph could not be read with these settings, so the text does not have them.");
      return true;
    });
  }

  #formAgreesWith({ settings = NO_SETTINGS }) {
    return Object.entries(this.#settings).every(([name, value]) => settings[name] === value);
  }

  async #applySettings() {
    if (!this.#formAgreesWith(this.#attempt)) await this.#read({});
  }

  async #read(changes) {
    const { photograph, corners, force } = { ...this.#attempt, ...changes };
    if (!photograph) return;
    const [{ key, name, size }, settings] = [photograph, this.#settings];
    const inPixels = corners?.map(([x, y]) => [x * size[0], y * size[1]]);
    const options = { corners: inPixels, canvas: settings.canvas || null, lines_only: settings.linesOnly, force };
    const answer = await this.#ask("extract", { key, name, ...options });
    if (reported(answer)) return this.#showState();
    const { text, doubts, refusal } = answer;
    const found = answer.corners?.map(([x, y]) => [x / size[0], y / size[1]]) ?? corners ?? WHOLE_FRAME;
    const attempt = { photograph, corners: found, force, settings };
    this.#shownSettings = settings; // what was typed meanwhile stays in the form
    if (refusal) this.desk.change({ refused: { ...attempt, refusal } });
    else this.#accept({ ...attempt, text, read: text, doubts, refused: null });
  }

  /** A reading takes the place of an untouched one of the same photograph. Any other stays a draft. */
  #accept(reading) {
    const { text, read = "", photograph } = this.desk.state;
    if (text === read && photograph?.key === reading.photograph.key) return this.desk.change(reading);
    if (text !== read) notify("It was read afresh. Undo gives your corrections back.");
    this.desk.open({ ...reading, origin: { text: null } });
  }

  async #ask(question, details) {
    this.section.ariaBusy = true;
    const answer = await ask(question, details);
    this.section.ariaBusy = false;
    return answer;
  }

  #showState() {
    const { photograph, corners, refusal, settings = NO_SETTINGS } = this.#attempt;
    const hasText = Boolean(this.desk.text.trim());
    const note = this.form.querySelector(".refusal");
    note.hidden = !refusal;
    note.firstElementChild.textContent = refusal ? `${sentence(refusal)}.` : "";
    note.querySelector(".back").hidden = !hasText;
    this.form.querySelector(".turn").disabled = !photograph;
    this.section.classList.toggle("unread", !hasText || Boolean(refusal));
    if (settings !== this.#shownSettings) this.#showSettings(settings);
    if (photograph) this.corners.show(corners);
    if (photograph?.key !== this.#shownKey) this.#showPhotograph(photograph);
  }

  #showSettings(settings) {
    const { canvas, linesOnly } = this.form.elements;
    [canvas.value, linesOnly.checked, this.#shownSettings] = [settings.canvas, settings.linesOnly, settings];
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

// Validate: a photograph, with what was read from it laid over it.
//
// So that Undo takes back a step whole, the desk's state also holds the `photograph`, its `turns`, the canvas's
// `corners`, whether it is a `lozenge`, the size that it was `seen` to have, the boxes that are `hidden` (in shares of
// it), the form's `settings`, and the text as it was `read`, before any correction. An attempt that is `refused` is
// held beside them.

import { Desk } from "./desk.js";
import { onSingleClick, sentence } from "./dom.js";
import { choose, notify, reported } from "./notices.js";
import { handlesOf, Photograph, turned } from "./photograph.js";
import { WHOLE_FRAME } from "./projection.js";
import { ask, connection, failure } from "./server.js";
import { Workbench } from "./workbench.js";

const NO_SETTINGS = { canvas: "", linesOnly: false };
const NEAR_EDGE = 0.02; // of the side: what is hidden up to here is hidden up to the edge

export class Validate {
  #shownSettings = NO_SETTINGS;

  constructor(section, studio) {
    Object.assign(this, { section, studio, form: section.querySelector(".reading") });
    const placeholder = "What is read from the photograph is written here.";
    const commit = () => this.#commit();
    this.desk = new Desk(section, { file: studio.file, label: "Extracted text", placeholder, text: "", commit });
    const tip = "Drag out a part that is torn or hidden, to restore it";
    this.bench = new Workbench(section, studio, this.desk, {
      cornersFor: () => this.#shownCorners,
      tools: [{ name: "hide", label: "Hide", tip, mark: (box) => this.desk.inTurn(() => this.#hide(box)) }],
      report: (work) => this.#report(work),
    });
    const moved = (corners) => this.#read({ corners, lozenge: false }); // the reading will tell if they are tips
    this.photograph = new Photograph(section, (corners) => this.desk.inTurn(() => moved(corners)));
    this.desk.addEventListener("change", () => this.#showState());
    connection.addEventListener("back", () => this.#showState());
    this.#offerControls();
  }

  enter() {
    this.#showState();
    this.bench.refresh();
  }

  /** The text's own photograph goes back under it, if it was missing or the text is corrected. Any other is read. */
  take(file) {
    const limit = this.studio.maxPhotographBytes;
    const tooLarge = failure(`this file is too large; the limit is ${limit / 1e6} MB`);
    this.desk.inTurn(async () => {
      const answer = file.size > limit ? tooLarge : await this.#busy(this.photograph.upload(file));
      if (reported(answer)) return;
      const photograph = { ...answer, name: file.name };
      this.form.elements.file.value = "";
      const { text, read, photograph: own } = this.desk.state;
      const isWanted = text.trim() && (text !== read || this.photograph.frame.hidden);
      if (isWanted && isSame(own, photograph)) return this.#lay(photograph);
      this.#showSettings(NO_SETTINGS);
      await this.#read({ photograph, corners: null, turns: 0, hidden: [], force: false });
    });
  }

  #lay(photograph) {
    const { state } = this.desk;
    if (state.refused || state.photograph.key !== photograph.key) this.desk.change({ photograph, refused: null });
    else this.#showState();
    notify(`Your text is of ${photograph.name}, so it was not read again.`);
  }

  /** The photograph that is shown, and how it was to be read. */
  get #attempt() {
    return this.desk.state.refused ?? this.desk.state;
  }

  /** The text in Write, if it has another version of this photograph's work, as a file of earlier corrections has. */
  get #written() {
    const [{ text, origin }, { photograph }] = [this.studio.flows.write.desk.state, this.desk.state];
    const id = photograph?.name.replace(/\.[^.]*$/, "");
    const found = [...text.matchAll(/^[ \t]*id[ \t]+"?([^"#\n]*[^"#\s])/gim)].find((match) => match[1] === id);
    return found && text !== this.desk.text ? { text, caret: found.index, origin: { ...origin } } : null;
  }

  get #shownCorners() {
    const { corners = WHOLE_FRAME, turns = 0 } = this.desk.state;
    return turned(corners, turns);
  }

  get #settings() {
    const { canvas, linesOnly } = this.form.elements;
    return { canvas: canvas.value.trim(), linesOnly: linesOnly.checked };
  }

  #offerControls() {
    const { desk, form, section } = this;
    const { file } = form.elements;
    const onClick = (name, job) => section.querySelector(name).addEventListener("click", () => desk.inTurn(job));
    for (const chooser of section.querySelectorAll(".choose")) chooser.addEventListener("click", () => file.click());
    form.addEventListener("submit", (event) => event.preventDefault());
    form.addEventListener("change", (event) =>
      event.target === file ? file.files[0] && this.take(file.files[0]) : desk.inTurn(() => this.#applySettings()),
    );
    onClick(".force", () => this.#read({ force: true }));
    onClick(".back", () => desk.change({ refused: null }));
    onClick(".turn", () => this.#turn());
    onClick(".adopt", () => desk.open({ ...desk.state, ...this.#written }));
    onClick(".unhide", () => this.#setHidden([]));
    onSingleClick(section.querySelector(".restore"), () => this.#restore());
  }

  /** A size that is typed and a corner that is moving count as given. */
  #commit() {
    const { desk } = this;
    const { text, read = "", origin } = desk.state;
    const goOn = (question) => choose(question, { without: "Go on without them" });
    this.photograph.corners.rest();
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
    const [{ settings = NO_SETTINGS, refusal, seen, force }, wanted] = [this.#attempt, this.#settings];
    if (this.#formAgreesWith(this.#attempt)) return;
    if (refusal || wanted.linesOnly !== settings.linesOnly || !this.desk.text.trim()) return this.#read({});
    await this.#reshape("resize", { size: wanted.canvas, seen, force }, () => wanted);
  }

  /** The work turns with its corrections, and the photograph with it. A size that did not fit is tried again. */
  async #turn() {
    const { corners, turns = 0, hidden = [], refusal, seen, settings = NO_SETTINGS } = this.#attempt;
    const changes = {
      corners: [corners[3], ...corners.slice(0, 3)],
      turns: (turns + 1) % 4,
      hidden: hidden.map(([left, top, right, bottom]) => [1 - bottom, left, 1 - top, right]),
    };
    if (refusal || !this.desk.text.trim()) return this.#read(changes);
    const settingsOf = ({ canvas, unit }) => {
      const now = { ...settings, canvas: settings.canvas && `${canvas.join(" x ")} ${unit}`.trim() };
      if (this.#formAgreesWith({ settings })) this.#showSettings(now);
      return now;
    };
    await this.#reshape("turn", {}, settingsOf, { ...changes, seen: seen?.toReversed() });
    await this.#applySettings();
  }

  /** Change the whole work as it now stands. That is no correction. */
  async #reshape(question, details, settingsOf, changes = {}) {
    const { text, read } = this.desk.state;
    const answer = await this.#busy(ask(question, { text, index: this.bench.view?.index ?? 0, ...details }));
    if (reported(answer) || this.desk.text !== text) return;
    this.#shownSettings = settingsOf(answer.view); // what was typed meanwhile stays in the form
    const asRead = text === read ? answer.text : read;
    this.bench.apply(answer, text, { ...changes, settings: this.#shownSettings, read: asRead });
  }

  #hide(box) {
    const { canvas } = this.bench.view;
    const toEdge = (share) => (share < NEAR_EDGE ? 0 : share > 1 - NEAR_EDGE ? 1 : Number(share.toFixed(3)));
    const shares = box.map((side, number) => toEdge(side / canvas[number % 2]));
    const [left, top, right, bottom] = shares;
    if (left < right && top < bottom) return this.#setHidden([...(this.desk.state.hidden ?? []), shares]);
  }

  /** What hides a part can mislead the whole reading, so that is made again, unless it has been corrected. */
  #setHidden(hidden) {
    const { text, read } = this.desk.state;
    return text === read ? this.#read({ hidden }) : this.desk.change({ hidden });
  }

  async #restore() {
    const { text, index } = await this.bench.chosen();
    const answer = text && (await ask("restore", { text, index, hidden: this.desk.state.hidden }));
    if (answer && !reported(answer)) this.studio.open("generate", { text: answer.text });
  }

  #report(work) {
    const { photograph, corners, hidden = [] } = this.desk.state;
    if (!photograph) return null;
    const details = { key: photograph.key, name: photograph.name, corners: inPixels(corners, photograph), hidden };
    return this.#busy(this.photograph.ask("report", { ...details, ...work }));
  }

  async #read(changes) {
    const { photograph, corners, lozenge, turns, hidden, force } = { ...this.#attempt, ...changes };
    if (!photograph) return;
    const [{ key, name, size }, settings] = [photograph, this.#settings];
    const options = { size: settings.canvas, lines_only: settings.linesOnly, hidden, force };
    const handles = corners && handlesOf(corners, lozenge);
    const details = { key, name, corners: handles && inPixels(handles, photograph), ...options };
    const answer = await this.#busy(this.photograph.ask("extract", details));
    if (reported(answer)) return this.#showState();
    const { text, seen, refusal } = answer;
    const found = answer.corners?.map(([x, y]) => [x / size[0], y / size[1]]) ?? handles ?? WHOLE_FRAME;
    const attempt = { photograph, corners: found, lozenge: answer.lozenge, turns, hidden, force, settings };
    this.#shownSettings = settings;
    if (refusal) this.desk.change({ refused: { ...attempt, refusal } });
    else this.#accept({ ...attempt, text, read: text, seen, refused: null });
  }

  /** A reading takes the place of an untouched one of the same photograph. Any other stays a draft. */
  #accept(reading) {
    const { text, read = "", photograph } = this.desk.state;
    if (text === read && photograph?.key === reading.photograph.key) return this.desk.change(reading);
    if (text !== read) notify("It was read afresh. Undo gives your corrections back.");
    this.desk.open({ ...reading, origin: { text: null } });
  }

  async #busy(pending) {
    this.section.ariaBusy = true;
    const answer = await pending;
    this.section.ariaBusy = false;
    return answer;
  }

  #showState() {
    const { photograph, refusal, hidden = [], settings = NO_SETTINGS } = this.#attempt;
    const hasText = Boolean(this.desk.text.trim());
    const note = this.form.querySelector(".refusal");
    note.hidden = !refusal;
    note.firstElementChild.textContent = refusal ? `${sentence(refusal)}.` : "";
    note.querySelector(".back").hidden = !hasText;
    this.form.querySelector(".turn").disabled = !photograph;
    this.form.querySelector(".adopt").hidden = Boolean(refusal) || !this.#written;
    this.section.classList.toggle("unread", !hasText || Boolean(refusal));
    if (settings !== this.#shownSettings) this.#showSettings(settings);
    this.section.querySelector(".restoring").hidden = !hidden.length;
    this.photograph.show(this.#attempt);
    this.bench.overlay.showHidden(hidden, this.#shownCorners);
  }

  #showSettings(settings) {
    const { canvas, linesOnly } = this.form.elements;
    [canvas.value, linesOnly.checked, this.#shownSettings] = [settings.canvas, settings.linesOnly, settings];
  }
}

function inPixels(corners, { size: [width, height] }) {
  return corners.map(([x, y]) => [x * width, y * height]);
}

/** A draft of Stijl 0.1 has a shorter key, which says nothing of the content. */
function isSame(earlier, { key, name, size }) {
  if (earlier?.name !== name) return false;
  return earlier.key.length < key.length ? `${earlier.size}` === `${size}` : earlier.key === key;
}

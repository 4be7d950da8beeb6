// A desk of compositions, kept in step with a picture that can be clicked. Write and Validate each have one.

import { button, element, sentence, svgAddress } from "./dom.js";
import { Doubts } from "./doubts.js";
import { offerExports } from "./exports.js";
import { Facts } from "./facts.js";
import { listenForGestures } from "./gestures.js";
import { notify, reported } from "./notices.js";
import { Overlay } from "./overlay.js";
import { ask, connection, latestOnly } from "./server.js";
import { Surprises } from "./surprises.js";
import { Tools } from "./tools.js";

export class Workbench {
  view = null; // of the last text that could be read, which is its `text`

  /** `cornersFor` says where a view's canvas lies in the frame. A flow may add `tools`, and a `report` of its own. */
  constructor(section, studio, desk, { cornersFor, tools = [], report }) {
    Object.assign(this, { section, studio, desk, cornersFor });
    this.overlay = new Overlay(section.querySelector(".frame"));
    this.tools = new Tools(section, studio.colors, tools);
    this.facts = new Facts(section.querySelector(".facts"), studio.colors);
    this.doubts = new Doubts(section, this);
    this.surprises = new Surprises(section, this.overlay);
    listenForGestures(this);
    connection.addEventListener("back", () => section.dataset.state && this.refresh());
    offerExports(section.querySelector(".export"), () => this.chosen(), report);
    desk.addEventListener("change", () => this.refresh());
    desk.addEventListener("caret", () => this.#followCaret());
    section.querySelector(".cut").addEventListener("change", ({ target: { checked } }) => {
      this.edit(() => ["cut", { lozenge: checked }]);
    });
    section.querySelector(".previous").addEventListener("click", () => this.#turn(-1));
    section.querySelector(".next").addEventListener("click", () => this.#turn(1));
  }

  /** Resolves to the work that is shown once no change to it is pending, or to false if the user cancels. */
  chosen() {
    return this.desk.whenSettled(async () => {
      if (!this.isCurrent) await this.refresh();
      return { id: this.view?.id, text: this.desk.text, index: this.view?.index ?? 0 };
    });
  }

  get isCurrent() {
    return this.view?.text === this.desk.text;
  }

  refresh = latestOnly(async () => {
    const { text, editor } = this.desk;
    if (this.isCurrent && this.#indexAtCaret() === this.view.index) return this.#show(this.view);
    const answer = await ask("view", { text, line: editor.line });
    if (answer.svg) this.#show({ ...answer, text });
    else if (answer.offline) this.#showState("offline", "");
    else if (text === this.desk.text) this.#showBroken(answer);
  });

  /** Edits wait their turn. `asked` then gives a question and its details, or nothing. */
  edit(asked, gesture = undefined) {
    this.desk.inTurn(async () => {
      const [question, details] = asked() ?? [];
      if (!question) return;
      if (!this.isCurrent) return notify("The picture can be edited again once the text can be read.");
      const { text, index } = this.view;
      const answer = await ask(question, { text, index, ...details });
      if (!reported(answer)) this.apply(answer, text, {}, gesture);
    });
  }

  goTo(line) {
    this.desk.editor.goTo(line);
    this.#followCaret();
  }

  /** Take an edit's answer, unless the text has changed since `before`. `changes` are to the rest of the state. */
  apply({ text, view }, before, changes = {}, gesture = undefined) {
    if (this.desk.text !== before || (text === before && !Object.keys(changes).length)) return;
    const [first, next = Infinity] = view.starts.slice(view.index);
    const line = Math.min(Math.max(this.desk.editor.line, first), next - 1);
    this.view = { ...view, text };
    const caret = text.split("\n", line).join("\n").length;
    this.desk.change({ text, caret, ...changes }, gesture);
  }

  #show(view) {
    const { section } = this;
    const [work, problems] = [{ text: view.text, index: view.index }, view.blank ? [] : view.problems];
    this.view = view;
    Object.assign(section.querySelector(".picture"), {
      src: svgAddress(view.svg),
      alt: view.title || view.id,
      hidden: false,
    });
    this.overlay.show({ ...view, problems }, this.cornersFor(view));
    this.overlay.flag("current", [this.desk.editor.line]);
    this.doubts.show(view.doubts);
    this.desk.showProblems([...problems, ...view.elsewhere]);
    this.desk.sliders.show(...view.starts.slice(view.index, view.index + 2));
    this.#showState(...verdictOn(view));
    const several = view.starts.length > 1;
    const modules = new Set(view.grid?.map((module) => Number(module.toPrecision(6))));
    const grid = modules.size ? `, grid ${[...modules].join(" × ")}` : "";
    const size = `${view.canvas.join(" × ")} ${view.unit}`.trim() + grid;
    section.querySelector(".cut input").checked = view.lozenge;
    section.querySelector("cite").textContent = view.title || view.id;
    section.querySelector(".caption .faint").textContent = several
      ? `${size}, ${view.index + 1} of ${view.starts.length}`
      : size;
    for (const control of section.querySelectorAll(".previous, .next")) control.hidden = !several;
    this.facts.show(work);
    this.surprises.show(work);
    this.desk.offer();
    if (problems.length) this.#proposeFix(view);
  }

  /** The last good picture stays, with the parts marked whose statements are at fault. */
  #showBroken({ sketch, problems }) {
    const { text } = this.desk;
    const lines = problems.flatMap((problem) => problem.lines);
    const linesHaveMoved = text.split("\n").length !== this.view?.text.split("\n").length;
    this.overlay.flag("problem", linesHaveMoved ? [] : lines);
    this.desk.showProblems(text.trim() ? problems : []);
    if (!this.view || linesHaveMoved) this.desk.sliders.show();
    else this.desk.sliders.show(...this.view.starts.slice(this.view.index, this.view.index + 2));
    this.#showState("broken", lines.length ? `Mistake on line ${lines[0]}` : "");
    this.desk.offer();
    if (!sketch) return;
    const generate = () => this.studio.open("generate", { text });
    this.desk.offer(
      element("p", {}, "This is a sketch, which stands for many works."),
      button({ class: "strong" }, generate, "Generate them"),
    );
  }

  #showState(state, words) {
    this.section.dataset.state = state;
    this.section.querySelector(".legality").textContent = words;
  }

  #proposeFix = latestOnly(async (view) => {
    const answer = await ask("fix", { text: view.text, index: view.index });
    if (view !== this.view || !this.isCurrent) return;
    if (answer.failed) return this.desk.offer(element("p", { class: "faint" }, sentence(answer.problems[0].message)));
    const changes = element("ul", {}, ...answer.changes.map((change) => element("li", {}, sentence(change))));
    const apply = button({ class: "strong" }, () => this.apply(answer, view.text), "Apply the fix");
    this.desk.offer(element("div", {}, element("h2", {}, "Proposed fix"), changes), apply);
  });

  #indexAtCaret() {
    const { line } = this.desk.editor;
    return Math.max(
      0,
      this.view.starts.findLastIndex((start) => start <= line),
    );
  }

  #followCaret() {
    if (!this.isCurrent) return;
    if (this.#indexAtCaret() === this.view.index) this.overlay.flag("current", [this.desk.editor.line]);
    else this.refresh();
  }

  #turn(step) {
    const { starts, index } = this.view;
    this.goTo(starts.at((index + step) % starts.length));
  }
}

/** The state of a view's text, and the words for it. */
function verdictOn({ blank, problems, isUnsure, illegalOthers }) {
  const counted = (count, noun) => `${count} ${noun}${count > 1 ? "s" : ""}`;
  const violations = problems.length && counted(problems.length, "violation");
  if (blank) return ["blank", "Draw a line to begin"];
  if (isUnsure) return ["unsure", violations ? `Unsure: ${violations} in doubt` : "Unsure: see the doubts"];
  if (violations) return ["illegal", violations];
  if (illegalOthers) return ["illegal", `Violations in ${counted(illegalOthers, "other work")}`];
  return ["legal", "Legal"];
}

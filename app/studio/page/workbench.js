// A desk of compositions, kept in step with a picture that can be clicked. Write and Validate each have one.

import { button, element, sentence, svgAddress } from "./dom.js";
import { offerExports } from "./exports.js";
import { Facts } from "./facts.js";
import { listenForGestures } from "./gestures.js";
import { notify, reported } from "./notices.js";
import { Overlay } from "./overlay.js";
import { ask, latestOnly } from "./server.js";
import { Tools } from "./tools.js";

export class Workbench {
  view = null; // of the last text that could be read, which is its `text`

  /** `onView` lays each new view on the overlay. `onTouch` gives what else in the state a tool's edit changes. */
  constructor(section, studio, desk, onView, onTouch = undefined) {
    Object.assign(this, { section, studio, desk, onView, onTouch });
    this.overlay = new Overlay(section.querySelector(".frame"));
    this.tools = new Tools(section, studio.colors);
    this.facts = new Facts(section.querySelector(".facts"), studio.colors);
    listenForGestures(this);
    offerExports(section.querySelector(".export"), () => this.chosen());
    desk.addEventListener("change", () => this.refresh());
    desk.addEventListener("caret", () => this.#followCaret());
    section.querySelector(".previous").addEventListener("click", () => this.#turn(-1));
    section.querySelector(".next").addEventListener("click", () => this.#turn(1));
  }

  /** Resolves to the work that is shown once no change to it is pending, or to false if the user cancels. */
  chosen() {
    return this.desk.whenSettled(() => ({ id: this.view?.id, text: this.desk.text, index: this.view?.index ?? 0 }));
  }

  get isCurrent() {
    return this.view?.text === this.desk.text;
  }

  refresh = latestOnly(async () => {
    const { text, editor } = this.desk;
    if (this.isCurrent && this.#indexAtCaret() === this.view.index) return this.#show(this.view);
    const answer = await ask("view", { text, line: editor.line });
    if (answer.svg) this.#show({ ...answer, text });
    else if (text === this.desk.text) this.#showBroken(answer);
  });

  /** Edits wait their turn. `asked` then gives one as `Tools.editFor` does. */
  edit(asked, gesture = undefined) {
    this.desk.inTurn(async () => {
      const [question, details, touched] = asked() ?? [];
      if (!question) return;
      if (!this.isCurrent) return notify("The picture can be edited again once the text can be read.");
      const { text, index } = this.view;
      const answer = await ask(question, { text, index, ...details });
      if (!reported(answer)) this.#apply(answer, text, gesture, touched);
    });
  }

  goTo(line) {
    this.desk.editor.goTo(line);
    this.#followCaret();
  }

  #apply({ text, view }, before, gesture, touched) {
    if (this.desk.text !== before || text === before) return;
    const line = Math.min(this.desk.editor.line, (view.starts[view.index + 1] ?? Infinity) - 1);
    this.view = { ...view, text };
    const caret = text.split("\n", line).join("\n").length;
    this.desk.change({ text, caret, ...(touched && this.onTouch?.(touched)) }, gesture);
  }

  #show(view) {
    const { section } = this;
    const count = view.problems.length;
    this.view = view;
    Object.assign(section.querySelector(".picture"), {
      src: svgAddress(view.svg),
      alt: view.title || view.id,
      hidden: false,
    });
    this.onView(view);
    this.overlay.flag("current", [this.desk.editor.line]);
    this.desk.showProblems(view.problems);
    this.#showState(count ? "illegal" : "legal", count ? `${count} violation${count > 1 ? "s" : ""}` : "Legal");
    const several = view.starts.length > 1;
    const size = `${view.canvas.join(" × ")} ${view.unit}`.trim();
    section.querySelector("cite").textContent = view.title || view.id;
    section.querySelector(".caption .faint").textContent = several
      ? `${size}, ${view.index + 1} of ${view.starts.length}`
      : size;
    for (const control of section.querySelectorAll(".previous, .next")) control.hidden = !several;
    this.facts.show({ text: view.text, index: view.index });
    this.desk.offer();
    if (count) this.#proposeFix(view);
  }

  /** The last good picture stays, with the parts marked whose statements are at fault. */
  #showBroken({ sketch, problems }) {
    const { text } = this.desk;
    const lines = problems.flatMap((problem) => problem.lines);
    const linesHaveMoved = text.split("\n").length !== this.view?.text.split("\n").length;
    this.overlay.flag("problem", linesHaveMoved ? [] : lines);
    this.desk.showProblems(text.trim() ? problems : []);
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
    const apply = button({ class: "strong" }, () => this.#apply(answer, view.text), "Apply the fix");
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

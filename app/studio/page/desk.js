// One flow's text: its editor, its history, its draft, and the problems found in it.
//
// A state is { text, caret, fromFile }, and anything else that a flow wants undone along with the text.
// A desk sends "change" when its state changes, and "caret" when the caret moves.

import { button, element, sentence } from "./dom.js";
import { keepDraft, loadDraft } from "./drafts.js";
import { Editor } from "./editor.js";
import { History } from "./history.js";
import { Saving } from "./saving.js";

const PAUSE_MS = 800; // typing that stops for this long is a step of its own

export class Desk extends EventTarget {
  #typing = { gesture: null, time: -Infinity };

  constructor(section, { file, label, placeholder, text }) {
    super();
    const flow = section.dataset.flow;
    this.root = section.querySelector(".desk");
    this.key = `stijl 1 ${flow} ${file?.path ?? ""}`;
    this.editor = new Editor(this.root, {
      label,
      placeholder,
      onInput: () => this.#typed(),
      onCaret: () => this.dispatchEvent(new Event("caret")),
    });
    const draft = loadDraft(this.key);
    this.saving = new Saving(this, file, flow);
    this.history = new History(draft?.state ?? { text, caret: 0 });
    this.saving.resume(draft);
    this.root.querySelector(".undo").addEventListener("click", () => this.undo());
    this.root.querySelector(".redo").addEventListener("click", () => this.redo());
    this.editor.show(this.text, this.state.caret);
    this.#showControls();
    if (draft) this.keep();
  }

  get state() {
    return this.history.present;
  }

  get text() {
    return this.state.text;
  }

  /** Change part of the state, as an edit does. */
  change(changes, gesture = undefined) {
    this.history.record({ ...this.state, caret: this.editor.caret, ...changes }, gesture);
    this.#show();
  }

  /** Put another text in this one's place. */
  open(state) {
    this.history.record({ caret: 0, ...state });
    this.#show();
  }

  undo() {
    this.history.undo();
    this.#show();
  }

  redo() {
    this.history.redo();
    this.#show();
  }

  keep() {
    keepDraft(this.key, { state: this.state, saved: this.saving.saved });
    this.#showControls();
  }

  showProblems(problems) {
    this.editor.mark(problems);
    this.root.querySelector(".problems").replaceChildren(...problems.map((problem) => this.#listed(problem)));
  }

  /** Offer an action below the problems; with no arguments, none. */
  offer(...content) {
    const offer = this.root.querySelector(".offer");
    if (offer.contains(document.activeElement)) this.editor.area.focus();
    offer.replaceChildren(...content);
    offer.hidden = !content.length;
  }

  #listed({ message, hint, code, lines }) {
    const visit = () => {
      this.editor.area.focus();
      this.editor.goTo(lines[0]);
    };
    const place = lines.length
      ? button({ "aria-label": `Go to line ${lines[0]}` }, visit, `${lines[0]}`)
      : element("i");
    const advice = [code, hint].filter(Boolean).join(": ");
    return element("li", {}, place, element("p", {}, sentence(message), element("small", {}, advice)));
  }

  #typed() {
    const time = performance.now();
    this.#typing = { gesture: time - this.#typing.time < PAUSE_MS ? this.#typing.gesture : Symbol(), time };
    this.change({ text: this.editor.text }, this.#typing.gesture);
  }

  #show() {
    if (this.editor.text !== this.text) this.editor.show(this.text, this.state.caret);
    this.keep();
    this.dispatchEvent(new Event("change"));
  }

  #showControls() {
    this.root.querySelector(".undo").ariaDisabled = !this.history.canUndo;
    this.root.querySelector(".redo").ariaDisabled = !this.history.canRedo;
    this.saving.showState();
  }
}

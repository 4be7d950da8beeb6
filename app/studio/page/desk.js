// One flow's text: its editor, its history, its drafts, and the problems found in it.
//
// No text is dropped until it is saved or discarded: an edit takes the place of the draft before it, and a text that
// gives way to another stays a draft. A save waits for every change that was asked for before it.
//
// A state is { text, caret, origin }, what names its draft, and anything else that a flow wants undone with the text.
// All the states of one text share one `origin`: { text } as it was opened or last saved, with the `path` and `stamp`
// of its file if it has one. A desk sends "change" when its state changes, and "caret" when the caret moves.

import { button, element, sentence } from "./dom.js";
import { DraftList } from "./draftlist.js";
import { deskKey, dropDraft, isUnsaved, keepDraft, packed } from "./drafts.js";
import { Editor, endOfChange } from "./editor.js";
import { History } from "./history.js";
import { notify } from "./notices.js";
import { originOf, Saving } from "./saving.js";
import { ask, queue } from "./server.js";
import { Sliders } from "./sliders.js";
import { recall, remember } from "./storage.js";

const PAUSE_MS = 800; // typing that stops for this long is a step of its own

export class Desk extends EventTarget {
  #typing = { gesture: null, time: -Infinity };

  /** Changes that need the server wait their turn here. */
  inTurn = queue();

  /** `commit` puts into the text what the flow's controls still hold, and resolves to whether to go on. */
  constructor(section, { file, label, placeholder, text, commit = () => true }) {
    super();
    this.place = { flow: section.dataset.flow, path: file?.path ?? "" };
    this.commit = commit;
    this.root = section.querySelector(".desk");
    this.editor = new Editor(this.root, {
      label,
      placeholder,
      onInput: () => this.#typed(),
      onCaret: () => this.dispatchEvent(new Event("caret")),
    });
    this.saving = new Saving(this, file);
    this.drafts = new DraftList(this);
    this.sliders = new Sliders(this);
    this.#resume(file?.flow === this.place.flow ? file : null, text);
    this.root.querySelector(".undo").addEventListener("click", () => this.undo());
    this.root.querySelector(".redo").addEventListener("click", () => this.redo());
    addEventListener("pagehide", () => this.#keepAgain());
    this.editor.show(this.text, this.state.caret);
    this.#keepAgain();
    this.#showControls();
    this.drafts.show();
  }

  get state() {
    return this.history.present;
  }

  get text() {
    return this.state.text;
  }

  /** Change part of the state, as an edit does. */
  change(changes, gesture = undefined) {
    const state = this.#revised({ ...this.state, caret: this.editor.caret, ...changes });
    this.#step(() => this.history.record(state, gesture));
  }

  /** Put another text in this one's place. With no `origin`, it is no draft until it is edited. */
  open(state) {
    this.restore(this.#revised({ caret: 0, origin: { text: state.text }, ...state }));
  }

  restore(draft) {
    this.#keepAgain();
    this.#step(() => this.history.record(draft));
  }

  undo() {
    this.#step(() => this.history.undo(), true);
  }

  redo() {
    this.#step(() => this.history.redo(), true);
  }

  /** Run a job once the text holds all that was asked for so far. */
  whenSettled(job) {
    const committed = this.commit();
    return this.inTurn(async () => (await committed) && (await this.#dropEndedDoubts(), job()));
  }

  /** A tool takes out the doubts that it ends. Those that typing ended wait until now, so as not to disturb it. */
  async #dropEndedDoubts() {
    const { text } = this;
    const answer = text.includes("doubt-") ? await ask("tidy", { text }) : {};
    if (answer.text && answer.text !== text && this.text === text) this.change({ text: answer.text });
  }

  /** `state` was written to a file. The desk may have moved on since. */
  markSaved(state, origin) {
    Object.assign(state.origin, origin);
    dropDraft(state);
    this.#keep();
    this.drafts.show();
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

  /** Start from the file, if it belongs to this flow. What the desk last showed lies over it, unless it was saved. */
  #resume(file, example) {
    const last = recall(deskKey(this.place));
    const text = file?.text || example;
    const first = this.#revised({ text, caret: 0, origin: { ...(file && originOf(file)), text } });
    this.history = new History(file?.text ? first : (last ?? first));
    if (!file?.text || !last) return;
    if (last.text === text) {
      dropDraft(last);
      first.caret = last.caret;
    } else if (isUnsaved(last) || last.origin.path !== file.path) {
      this.history.record(last);
      notify(`This is the text that you last had here. Undo gives ${file.name} as it is on disk.`);
    }
  }

  #revised(state) {
    return { ...state, ...this.place, revision: crypto.randomUUID(), time: Date.now() };
  }

  /** Move through the history. Undo and redo take the caret to what they change, and so show the work that changed. */
  #step(move, followsChange = false) {
    const before = this.state;
    move();
    const isSameText = before.origin === this.state.origin;
    const caret = isSameText && followsChange ? endOfChange(before.text, this.text) : this.state.caret;
    if (this.editor.text !== this.text) this.editor.show(this.text, caret);
    if (!isSameText) keepDraft(before);
    this.#keep(isSameText ? before : this.state);
    if (!isSameText) this.drafts.show();
    this.dispatchEvent(new Event("change"));
  }

  #keep(earlier = this.state) {
    keepDraft(this.state, earlier);
    remember(deskKey(this.place), packed(this.state));
    this.#showControls();
  }

  /** Another tab may have gone on from this draft. A new tab is still to start from that later one. */
  #keepAgain() {
    this.state.caret = this.editor.caret;
    keepDraft(this.state);
    remember(deskKey(this.place), packed(this.state), ["session"]);
  }

  #showControls() {
    this.root.querySelector(".undo").ariaDisabled = !this.history.canUndo;
    this.root.querySelector(".redo").ariaDisabled = !this.history.canRedo;
    this.saving.showState();
  }
}

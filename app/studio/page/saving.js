// A desk's Save button. It writes the file that the page was opened on or, with none, downloads the text.

import { isUnsaved } from "./drafts.js";
import { download } from "./exports.js";
import { choose, notify, reported } from "./notices.js";
import { ask } from "./server.js";

export function originOf({ text, path, stamp }) {
  return { text, path, stamp };
}

export class Saving {
  constructor(desk, file) {
    Object.assign(this, { desk, file, button: desk.root.querySelector(".save") });
    this.button.addEventListener("click", () => this.save());
  }

  showState() {
    const { file, button, desk } = this;
    button.textContent = file ? `Save ${this.#isFromFile(desk.state) ? "" : "to "}${file.name}` : "Download";
    button.classList.toggle("unsaved", Boolean(file) && isUnsaved(desk.state));
  }

  save() {
    this.desk.whenSettled(async () => {
      const { state } = this.desk;
      if (!state.text.trim()) notify("There is no text to save.");
      else if (this.file) await this.#write(state, this.#isFromFile(state) ? state.origin.stamp : null);
      else download(new Blob([state.text]), `${state.flow === "generate" ? "sketch" : "work"}.stijl`);
    });
  }

  #isFromFile({ origin }) {
    return origin.path === this.file.path;
  }

  async #write(state, stamp) {
    const [{ text }, { name, path }] = [state, this.file];
    const answer = await ask("save", { path, text, stamp });
    if (reported(answer)) return;
    if (answer.saved) {
      this.desk.markSaved(state, { text, path, stamp: answer.stamp });
      return notify(`Saved ${name}.`);
    }
    const choice = await this.#askAbout(state, answer);
    if (choice === "write") await this.#write(state, answer.stamp);
    if (choice === "load") await this.#load();
  }

  #askAbout(state, { empty }) {
    const { name } = this.file;
    if (empty) return choose(`${name} has been emptied, renamed or deleted.`, { write: "Write it again" });
    const write = "Overwrite it";
    if (this.#isFromFile(state)) return choose(`${name} has changed on disk.`, { load: "Load it", write });
    return choose(`This text did not come from ${name}, and would replace all that is in it.`, { write });
  }

  async #load() {
    const file = await ask("read", { path: this.file.path });
    if (reported(file)) return;
    this.desk.open({ text: file.text, caret: this.desk.editor.caret, origin: originOf(file) });
    notify(`Loaded ${file.name}. Undo gives your text back.`);
  }
}

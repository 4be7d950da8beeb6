// A desk's Save button. It writes the file that the studio was given or, with none, downloads the text.

import { download } from "./exports.js";
import { History } from "./history.js";
import { choose, notify, reported } from "./notices.js";
import { ask } from "./server.js";

export class Saving {
  saved = null; // the text and stamp of the file, as this desk last knew it
  #busy = false;

  constructor(desk, file, flow) {
    Object.assign(this, { desk, file, flow, button: desk.root.querySelector(".save") });
    this.button.addEventListener("click", () => this.save());
  }

  /** Start from the file if it belongs to this flow, unless the draft has work that was never saved. */
  resume(draft) {
    const { desk, file } = this;
    this.saved = draft?.saved ?? null;
    if (file?.flow !== this.flow) return;
    if (!file.text) {
      desk.state.fromFile = true; // a new file has nothing to lose
      return;
    }
    desk.history = new History({ text: file.text, caret: 0, fromFile: true });
    if (draft && ![file.text, this.saved?.text].includes(draft.state.text)) {
      desk.history.record(draft.state);
      notify(`This is your unsaved draft. Undo gives ${file.name} as it is on disk.`);
    } else {
      this.saved = { text: file.text, stamp: file.stamp };
    }
  }

  showState() {
    const { text, fromFile = false } = this.desk.state;
    this.button.textContent = this.file ? `Save ${fromFile ? "" : "to "}${this.file.name}` : "Download";
    this.button.classList.toggle("unsaved", fromFile && text !== this.saved?.text);
  }

  async save() {
    if (!this.file)
      return download(new Blob([this.desk.text]), `${this.flow === "generate" ? "sketch" : "work"}.stijl`);
    if (this.#busy) return;
    this.#busy = true;
    await this.#write(this.desk.text, (this.desk.state.fromFile && this.saved?.stamp) || null);
    this.#busy = false;
  }

  async #write(text, stamp) {
    const answer = await ask("save", { text, stamp });
    if (reported(answer)) return;
    if (!answer.saved) return this.#resolve(text, answer.stamp);
    this.saved = { text, stamp: answer.stamp };
    this.desk.state.fromFile = true;
    this.desk.keep();
    notify(`Saved ${this.file.name}.`);
  }

  async #resolve(text, stamp) {
    const { name } = this.file;
    const choice = this.desk.state.fromFile
      ? await choose(`${name} has changed on disk.`, { load: "Load it", overwrite: "Overwrite it" })
      : await choose(`This text did not come from ${name}, and would replace all that is in it.`, {
          overwrite: "Overwrite it",
        });
    if (choice === "overwrite") await this.#write(text, stamp);
    if (choice === "load") await this.#load();
  }

  async #load() {
    const file = await ask("read");
    if (reported(file)) return;
    this.saved = { text: file.text, stamp: file.stamp };
    this.desk.change({ text: file.text });
    notify(`Loaded ${file.name}. Undo gives your text back.`);
  }
}

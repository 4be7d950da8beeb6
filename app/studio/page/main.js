// Starts the three flows, and shows the one that the address names.

import { upgradeDrafts } from "./drafts.js";
import { Generate } from "./generate.js";
import { notify, reported } from "./notices.js";
import { ask } from "./server.js";
import { Validate } from "./validate.js";
import { Write } from "./write.js";

const FLOWS = { write: Write, generate: Generate, validate: Validate };

class Studio {
  flows = {};

  constructor(start) {
    Object.assign(this, start);
    if (this.file) document.title = `${this.file.name} – Stijl`;
    for (const slot of document.querySelectorAll("[data-template]")) {
      slot.append(document.getElementById(slot.dataset.template).content.cloneNode(true));
    }
    for (const section of document.querySelectorAll("[data-flow]")) {
      this.flows[section.dataset.flow] = new FLOWS[section.dataset.flow](section, this);
      this.#offerExamples(section.querySelector(".examples"));
    }
    addEventListener("hashchange", () => this.#show());
    addEventListener("keydown", (event) => this.#keyed(event));
    addEventListener("dragover", (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
    addEventListener("drop", (event) => this.#dropped(event));
    this.#show();
  }

  example(name) {
    return this.examples.find((example) => example.name === name).text;
  }

  /** Go to a flow, with another text on its desk. */
  open(name, state) {
    location.hash = name;
    this.flows[name].desk.open(state);
    this.#show();
  }

  #show() {
    const named = location.hash.slice(1);
    const name = Object.hasOwn(FLOWS, named) ? named : (this.file?.flow ?? "write");
    if (this.flow === this.flows[name]) return;
    this.flow = this.flows[name];
    for (const section of document.querySelectorAll("[data-flow]")) section.hidden = section.dataset.flow !== name;
    for (const link of document.querySelectorAll("nav a")) link.ariaCurrent = link.hash === `#${name}` ? "page" : null;
    this.flow.enter();
  }

  #offerExamples(select) {
    for (const [flow, label] of Object.entries({ write: "Compositions", generate: "Sketches" })) {
      const group = Object.assign(document.createElement("optgroup"), { label });
      group.append(...this.examples.filter((example) => example.flow === flow).map(({ name }) => new Option(name)));
      select.append(group);
    }
    select.addEventListener("change", () => {
      const { flow, text } = this.examples.find(({ name }) => name === select.value);
      select.value = "";
      this.open(flow, { text });
    });
    // An arrow would choose the first example unseen.
    select.addEventListener("keydown", (event) => {
      if (!event.key.startsWith("Arrow") || !select.showPicker) return;
      event.preventDefault();
      select.showPicker();
    });
  }

  #keyed(event) {
    const { desk } = this.flow;
    const key = event.key.toLowerCase();
    const inField = event.target.matches?.("input:not([type=radio], [type=checkbox])");
    if (!(event.ctrlKey || event.metaKey) || event.altKey || document.querySelector("dialog").open) return;
    if (key === "s") desk.saving.save();
    else if (inField) return;
    else if (key === "y" || (key === "z" && event.shiftKey)) desk.redo();
    else if (key === "z") desk.undo();
    else return;
    event.preventDefault();
  }

  #dropped(event) {
    const [file] = event.dataTransfer.files;
    if (!file) return;
    event.preventDefault();
    if (/\.stijl$/i.test(file.name) && file.size <= this.maxTextBytes) return this.#openCopy(file);
    location.hash = "validate";
    this.flows.validate.take(file);
  }

  async #openCopy(file) {
    const text = await file
      .arrayBuffer()
      .then((bytes) => new TextDecoder("utf-8", { fatal: true }).decode(bytes))
      .catch(() => notify(`${file.name} cannot be read as UTF-8 text: save it as that, and drop it again.`));
    if (text !== undefined) this.open("write", { text: text.replace(/\r\n?/g, "\n") });
  }
}

upgradeDrafts();
const start = await ask("start");
if (!reported(start)) new Studio(start);

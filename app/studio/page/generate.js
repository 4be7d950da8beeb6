// Generate: a sketch beside a gallery of its works.

import { Desk } from "./desk.js";
import { svgAddress } from "./dom.js";
import { offerExports } from "./exports.js";
import { Facts } from "./facts.js";
import { Gallery } from "./gallery.js";
import { ask } from "./server.js";
import { recall, remember } from "./storage.js";
import { offerVariations } from "./variations.js";

const TYPING_PAUSE_MS = 100;
const SLOW_MS = 300; // from when a search shows its time, and can be cancelled
const FILTERS = { "": {}, on: { filter: true }, off: { filter: false }, strict: { filter: true, min_score: 0.9 } };

export class Generate {
  #page = 0;
  #search = null;
  #pause;

  constructor(section, studio) {
    this.section = section;
    const placeholder = "Type a sketch, or start from an example. With none, the style has a free hand.";
    this.desk = new Desk(section, {
      file: studio.file,
      label: "Sketch text",
      placeholder,
      text: studio.example("red-corner"),
    });
    this.desk.addEventListener("change", () => this.#restart(TYPING_PAUSE_MS));
    this.gallery = new Gallery(this.#find(".gallery"), (work) => this.#showPicked(work));
    this.facts = new Facts(this.#find(".facts"), studio.colors);
    this.#offerSettings(studio.styles);
    this.#onClick(".cancel", () => this.#search.abort());
    this.#onClick(".again", () => this.#show());
    this.#onClick(".previous", () => this.#page && this.#show(this.#page - 1));
    this.#onClick(".next", () => this.#show(this.#page + 1));
    this.#onClick(".edit", () => studio.open("write", { text: this.picked.text }));
    offerVariations(this.#find(".vary"), studio, () => this.picked);
    offerExports(this.#find(".export"), () => ({ ...this.picked, index: 0 }));
    offerExports(this.#find(".export-all"), () => ({ id: "gallery", text: this.found.text }));
  }

  enter() {
    if (!this.#search) this.#show();
  }

  #offerSettings(styles) {
    const form = (this.form = this.#find(".settings"));
    const key = `stijl 1 generate ${this.desk.place.path} settings`;
    form.elements.style.append(...styles.map((name) => new Option(name)));
    for (const [name, value] of recall(key) ?? []) form.elements[name].value = value;
    if (form.elements.style.selectedIndex < 0) form.elements.style.selectedIndex = 0;
    form.addEventListener("submit", (event) => event.preventDefault());
    form.addEventListener("input", () => {
      remember(key, [...new FormData(form)]);
      this.#restart(0);
    });
    this.#onClick(".shuffle", () => {
      form.elements.seed.value = Math.floor(Math.random() * 1e6);
      form.dispatchEvent(new Event("input"));
    });
  }

  #restart(delay) {
    clearTimeout(this.#pause);
    this.#pause = setTimeout(() => this.#show(0), delay);
  }

  async #show(page = this.#page) {
    const { style, seed, filter } = Object.fromEntries(new FormData(this.form));
    this.#search?.abort();
    const search = (this.#search = new AbortController());
    this.#page = page;
    if (!this.form.checkValidity()) return this.#showState("broken", "The seed is a whole number from 0.");
    const began = performance.now();
    const seconds = () => ((performance.now() - began) / 1000).toFixed(0);
    const excuse = this.found ? "" : ". The first search also prepares the sampler";
    const clock = setInterval(() => this.#showState("searching", `Searching, ${seconds()} s${excuse}`), SLOW_MS);
    const answer = await ask(
      "gallery",
      { text: this.desk.text, style, seed: Number(seed), page, ...FILTERS[filter] },
      search.signal,
    );
    clearInterval(clock);
    if (search !== this.#search) return;
    this.desk.showProblems(answer.problems ?? []);
    if (answer.cancelled) return this.#showState("cancelled", "Cancelled");
    if (!answer.works?.length) return this.#showState("broken", "No works from this sketch");
    const { works, first, filtered } = (this.found = answer);
    const filtering = filtered ? "filtered" : "unfiltered";
    this.gallery.hang(works, first);
    this.#showState("shown", `Works ${first + 1} to ${first + works.length}, style ${answer.style}, ${filtering}`);
  }

  #showPicked(work) {
    this.picked = work;
    Object.assign(this.#find(".picked .picture"), { src: svgAddress(work.svg), alt: work.id });
    this.#find(".picked").hidden = false;
    this.facts.show({ text: work.text, style: this.found.style });
  }

  #showState(state, words) {
    const [cancel, again] = [this.#find(".cancel"), this.#find(".again")];
    const cancelHadFocus = document.activeElement === cancel;
    this.section.dataset.state = state;
    this.#find(".progress").textContent = words;
    this.#find(".previous").ariaDisabled = !this.#page;
    [cancel.hidden, again.hidden] = [state !== "searching", state !== "cancelled"];
    if (cancelHadFocus) again.focus();
  }

  #find(selector) {
    return this.section.querySelector(selector);
  }

  #onClick(selector, action) {
    this.#find(selector).addEventListener("click", action);
  }
}
